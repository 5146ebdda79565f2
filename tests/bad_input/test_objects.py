"""A bad input gets a message with its file and the cause, and the previous output survives."""
import os

from harness import CRUNCHGEN, Case, main

MAIN = "int helper(void); int main(void) { return helper(); }"


class BadObjects(Case):
    def setUp(self):
        super().setUp()
        self.compile("main.o", MAIN)
        self.helper = self.compile("helper.o", "int helper(void) { return 0; }")
        self.write("box", "previous")

    def compile(self, name, source, *flags, cc="musl-gcc"):
        self.call(cc, "-xc", "-c", "-", "-o", name, *flags, input=source)
        return (self.dir / name).read_bytes()

    def archive(self, name, *members, flags="rc"):
        self.call("ar", flags, name, *members)
        return (self.dir / name).read_bytes()

    def refused(self, objects, *patterns, cc="musl-gcc", more="", **options):
        errors = self.crunch(f"cc {cc}\nprogs tool\nspecial tool objpaths {objects}\n{more}",
                             status=1, errors="replace", **options).stderr
        for pattern in patterns:
            self.assertRegex(errors, pattern)
        self.assertEqual((self.dir / "box").read_text(), "previous")

    def test_the_inputs_are_good_until_damaged(self):
        self.archive("lib.a", "helper.o")
        (self.dir / "box").unlink()
        self.crunch("cc musl-gcc\nprogs tool\nspecial tool objpaths main.o\nlibs lib.a")
        self.call("./box", "tool")

    def test_truncated_object(self):
        for size in (3, 20, 64, len(self.helper) // 2, len(self.helper) - 1):
            with self.subTest(size=size):
                self.write("cut.o", self.helper[:size])
                self.refused("main.o cut.o", r"cut\.o.*(truncated|damaged|not an)")

    def test_truncated_archive(self):
        whole = self.archive("lib.a", "helper.o")
        for size in (4, 30, 70, 100, len(whole) - 10):
            with self.subTest(size=size):
                self.write("cut.a", whole[:size])
                self.refused("main.o", r"cut\.a.*(truncated|damaged|not an)", more="libs cut.a")

    def test_bad_members(self):
        self.archive("thin.a", "helper.o", flags="rcT")
        whole = self.archive("lib.a", "helper.o")
        self.write("lib.a", whole.replace(b"\x7fELF", b"junk"))
        self.refused("main.o", r"lib\.a\(helper\.o\)", more="libs lib.a")
        (self.dir / "helper.o").unlink()
        self.refused("main.o", r"thin\.a", r"helper\.o.*No such file", more="libs thin.a")

    def test_files_that_are_not_objects(self):
        for name, content, cause in [
                ("empty.o", "", "empty"), ("empty.a", "", "empty"),
                ("text.o", "hello, world\n", "not an"), ("text.a", "hello, world\n", "not an"),
                ("noise.o", bytes(range(256)), "not an")]:
            with self.subTest(name):
                self.write(name, content)
                self.refused(f"main.o helper.o {name}", f"{name}.*{cause}")

    def test_paths_that_are_not_files(self):
        (self.dir / "folder.o").mkdir()
        os.mkfifo(self.dir / "pipe.o")
        for name in ("absent.o", "folder.o", "pipe.o"):
            with self.subTest(name):
                self.refused(f"main.o helper.o {name}", name)

    def test_foreign_objects(self):
        for target in ("aarch64-linux", "i386-linux", "powerpc64-linux", "x86_64-windows"):
            with self.subTest(target):
                self.compile("foreign.o", "int helper(void) { return 0; }", f"--target={target}",
                             cc="clang-22")
                self.refused("main.o foreign.o", r"foreign\.o")
                self.archive(f"{target}.a", "foreign.o")
                self.refused("main.o", rf"{target}\.a\(foreign\.o\)", more=f"libs {target}.a")

    def test_executable_as_an_object(self):
        for flag in ("-static", "-pie"):
            with self.subTest(flag):
                self.call("musl-gcc", flag, "main.o", "helper.o", "-o", "linked")
                self.refused("linked", "linked.*executable")

    def test_no_main(self):
        self.refused("helper.o", r"box\.conf:\d", "tool", r"\bmain\b")

    def test_undefined_symbol(self):
        self.refused("main.o", r"box\.conf:\d", "tool", r"main\.o", r"\bhelper\b")
        self.archive("lib.a", "main.o")
        self.compile("other.o", "int other;")
        self.refused("other.o", r"lib\.a\(main\.o\)", r"\bhelper\b", more="libs lib.a")

    def test_doubly_defined_symbol(self):
        self.write("twin.o", self.helper)
        self.refused("main.o helper.o twin.o", r"helper\.o", r"twin\.o", r"helper\b[^.]")

    def test_missing_compiler(self):
        self.refused("main.o helper.o", "no-such-cc", cc="no-such-cc")
        self.write("src/extra.c", "int main(void) { return 0; }")
        self.refused("main.o helper.o", "no-such-cc", cc="no-such-cc", more="srcdirs src\nprogs extra")

    def test_misspelt_directive(self):
        self.refused("main.o helper.o", r"box\.conf:4.*prgos", "progs", more="prgos x")

    def test_object_as_the_config(self):
        self.assertIn("main.o", self.call(CRUNCHGEN, "build", "-o", "box", "main.o", status=1).stderr)


if __name__ == "__main__":
    main()
