"""The manual pages are clean, and crunchgen(1) keeps up with --help."""
import re

from harness import CRUNCHGEN, SOURCE, Case, main

MAN = SOURCE / "docs/man"
PAGES = {"crunchgen.1", "crunchgen.conf.5", "crunchide.1", "crunchbench.1", "rescue.8"}


class Manuals(Case):
    def test_every_page_is_clean(self):
        pages = sorted(path.name for path in MAN.iterdir())
        self.assertLessEqual(PAGES, set(pages))
        lint = self.call("mandoc", "-Tlint", *pages, cwd=MAN, status=None)
        self.assertLessEqual(lint.returncode, 1, lint.stdout + lint.stderr)
        for line in lint.stdout.splitlines():
            # Whether another page is installed depends on the machine.
            missing = re.search(r"referenced manual not found: Xr (\S+) (\d)", line)
            self.assertTrue(missing, line)
            if missing[1].startswith(("crunch", "rescue")):
                self.assertIn(f"{missing[1]}.{missing[2]}", pages, line)

    def test_every_command_has_an_example_and_every_option_is_in_the_manual(self):
        manual = re.sub(".\b", "", self.call("mandoc", "-Tascii", "-Owidth=999", MAN / "crunchgen.1").stdout)
        commands = re.findall(r"^  ([a-z]+)  ", self.call(CRUNCHGEN, "--help").stdout, re.M)
        self.assertIn("install", commands)
        for command in commands:
            with self.subTest(command):
                text, _ = re.split(r"(?im)^examples?:$", self.call(CRUNCHGEN, command, "--help").stdout)
                self.assertIn(f"crunchgen {command}", manual)
                for option in re.findall(r"(?<![\w-])--[a-z][a-z-]+", text):
                    self.assertTrue(option in manual, option)


if __name__ == "__main__":
    main()
