"""Each script in cases/ must do on our programs what it does on GNU's."""
import os
import re
import unittest

from harness import SOURCE, main
from toolsets import NAMES, PROGS, Comparison, alone, cases, crunched, run


class SameAsGnu(Comparison):
    def test_text(self):
        self.same_as_gnu(cases("text"))

    def test_files(self):
        self.same_as_gnu(cases("files"))

    def test_grep(self):
        self.same_as_gnu(cases("grep"))

    def test_date(self):
        self.same_as_gnu(cases("date"))

    def test_without_privilege(self):
        self.same_as_gnu(cases("unprivileged"), unprivileged=True)

    @unittest.skipIf(os.geteuid(), "only root can give files away")
    def test_owners(self):
        self.same_as_gnu(cases("root"))


class Interface(Comparison):
    def test_an_unsupported_option_is_an_error(self):
        # The first six take any word as an operand. The others act on the machine, so they are
        # tried inside a namespace, by test_system.py.
        exempt = {"true", "false", "echo", "printf", "test", "[", "init", "halt", "poweroff",
                  "reboot", "mount", "umount", "switch_root", "insmod", "hostname", "kill"}
        untouched = run(alone(), ":").tree
        for name in sorted(set(NAMES) - exempt):
            for option in ("-Y", "--nonesuch"):
                with self.subTest(name=name, option=option):
                    got = run(crunched(), f"{name} {option} f g 2>&1")
                    self.assertNotEqual(got.status, 0)
                    self.assertIn(f"{name}: unsupported option '{option}'\nusage: {name} ",
                                  got.output.decode())
                    self.assertEqual(got.tree, untouched)

    def test_what_would_differ_from_gnu_is_refused(self):
        for script in cases("refused"):
            for tools in (alone(), crunched()):
                with self.subTest(script=script, tools=tools.name):
                    got = run(tools, script)
                    self.assertEqual((got.status > 0, got.output, got.complained), (True, b"", True))

    def test_a_program_builds_alone_with_no_options(self):
        self.call("musl-gcc", PROGS / "wc.c", *PROGS.glob("lib/*.c"))
        self.assertEqual(self.call("./a.out", "-w", input="a b\n").stdout, "2\n")

    def test_the_config_and_the_manual_name_every_program(self):
        config = (PROGS / "progs.conf").read_text()
        listed = " ".join(re.findall(r"^(?:progs|ln \S+) (.*)", config, re.M)).split()
        self.assertEqual(sorted(listed), NAMES)
        manual = (SOURCE / "docs/progs.md").read_text()
        self.assertEqual([name for name in NAMES if f"`{name}`" not in manual], [])


if __name__ == "__main__":
    main()
