"""The worked example's commands print what its page shows."""
import os
import re

from harness import BIN, SOURCE, Case, main


class Example(Case):
    def test_every_command(self):
        page = (SOURCE / "docs/example.md").read_text()
        for name, text in re.findall(r"^`(\S+)`:\n\n```\w*\n(.*?)^```$", page, re.M | re.S):
            (self.dir / name).parent.mkdir(exist_ok=True)
            (self.dir / name).write_text(text)
        console = "".join(re.findall(r"^```console\n(.*?)^```$", page, re.M | re.S))
        steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", console, re.M)
        self.assertEqual(re.findall(r"--dump (\w+)", console), ["capture", "resolve", "share", "layout"])
        self.assertEqual(len(steps), page.count("\n$ "))
        for command, shown in steps:
            with self.subTest(command):
                done = self.call("bash", "-c", f"exec 2>&1; {command}", status=None,
                                 env={"PATH": f"{BIN}:{os.environ['PATH']}"})
                self.assertEqual(done.stdout, shown)


main()
