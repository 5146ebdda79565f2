"""The README's commands, run in a copy of the checkout, and the links of all pages."""
import re
import shutil

from harness import SOURCE, Case, main


class Readme(Case):
    def test_commands(self):
        shutil.copytree(SOURCE, self.dir / "copy", symlinks=True,
                        ignore=lambda folder, names: [name for name in names if folder == str(SOURCE)
                                                      and re.match(r"\.git$|build", name)])
        script = "".join(re.findall(r"^```sh\n(.*?)^```$", (SOURCE / "README.md").read_text(), re.M | re.S))
        script, count = re.subn(r"^scripts/test .*\n", "", script, flags=re.M)  # which runs this test
        self.assertEqual(count, 1)
        output = self.call("bash", "-eo", "pipefail", "-c", script, cwd=self.dir / "copy").stdout
        self.assertRegex(output, r"(?s)crunched.*static.*names in \d+ bytes.*\n6\nhi\nprogram +exclusive.*crunched")
        self.assertEqual(self.call("copy/build/rescue/cat", "nonesuch", status=1).stderr[:5], "cat: ")

    def test_links(self):
        for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]:
            for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")


main()
