"""crunchgen with no subcommand, and the makefile that it writes."""
import shutil

from harness import CRUNCHGEN, main
from tree import GNU_MAKEFILE, TreeCase

BOTH = "srcdirs src\nprogs bsd gnu\n"


class CommandLine(TreeCase):
    def setUp(self):
        super().setUp()
        self.program("bsd")
        self.program("gnu", GNU_MAKEFILE)

    def test_both_makes_build_and_clean_only_their_own_files(self):
        for name in ("mine.o", "src/gnu/other.o", "obj/keep"):
            self.write(name, "not crunchgen's")
        self.generate(BOTH + "ln bsd -sh [\n", "-fq")
        before = self.files()
        for make in ("make", "bmake"):
            with self.subTest(make):
                self.make("-n", make=make)
                self.assertEqual(self.files(), before)
                self.make("-j8", "objs", make=make)
                self.assertFalse((self.dir / "box").exists())
                self.assertEqual(self.make("-j8", make=make).stderr, "")
                self.assertEqual(self.says("bsd", "gnu", "["), ["bsd", "gnu", "bsd"])
                self.make("clean", make=make)
                self.assertEqual(self.files(), before)

    def test_clean_spares_a_file_that_replaced_ours(self):
        self.generate(BOTH)
        self.make("bsd_make")
        self.write("box", "a script")
        self.write("src/gnu/main.o", "rebuilt by hand")
        self.make("clean")
        self.assertEqual([name for name in self.files() if name == "box" or name.endswith(".o")],
                         ["box", "src/gnu/main.o"])

    def test_a_default_output_replaces_only_what_crunchgen_wrote(self):
        for name in ("box.c", "box.mk"):
            mine = self.write(name, "mine\n")
            self.assertRegex(self.generate(BOTH, status=1).stderr, f"^{name}: .* no earlier output")
            self.assertEqual(mine.read_text(), "mine\n")
            mine.unlink()
        self.generate(BOTH)
        self.generate(BOTH + "ln bsd again\n")
        self.assertIn('"again"', (self.dir / "box.c").read_text())

    def test_make_variable_is_honoured(self):
        self.write("bin/make", "#!/bin/sh\nexit 1\n").chmod(0o755)
        real = shutil.which("make")
        logged = self.write("logged", f'#!/bin/sh\necho "$*" >>{self.dir}/log\nexec {real} "$@"\n')
        logged.chmod(0o755)
        self.generate(BOTH)
        self.make("objs", make=real,
                  env={"MAKE": str(logged), "PATH": f"{self.dir}/bin:/usr/bin:/bin"})
        self.assertIn("main.o word.o", (self.dir / "log").read_text())

    def test_outputs_can_be_named_and_odd_names_stay_text(self):
        binary = "it's $(a) #b; `c`"
        self.write("a b$x.conf", BOTH + "ln bsd $(touch) q\"\\??/x\n".replace("/x", "x"))
        self.call(CRUNCHGEN, "-c", "table.c", "-e", binary, "-m", "box.mk", "a b$x.conf")
        self.call("cc", "-Wall", "-Werror", "-c", "table.c")
        for make in ("make", "bmake"):
            self.make("exe", make=make)
            self.assertEqual(self.says("$(touch)", binary="./" + binary), ["bsd"])
            (self.dir / binary).unlink()

    def test_list_needs_no_sources_and_writes_nothing(self):
        done = self.generate("srcdirs gone\nprogs a b a\nln a -sh x\nln c y\nprogs d\n", "-l")
        self.assertEqual(done.stdout.split(), ["a", "b", "-sh", "x", "d"])
        self.assertIn("box.conf:4: warning: no progs line declares 'c'", done.stderr)
        self.assertFalse((self.dir / "box.mk").exists())

    def test_a_missing_program_is_an_error(self):
        done = self.generate(BOTH + "progs absent\n", "-q", status=1)
        self.assertIn("box.conf:3: cannot find the program 'absent'", done.stderr)
        self.assertFalse((self.dir / "box.mk").exists())

    def test_no_input_is_overwritten(self):
        source = self.write("box.c", "int main(void) { return 0; }\n")
        self.assertIn("box.c: the generated C file would replace",
                      self.generate("srcdirs .\nprogs box\n", "-c", "box.c", status=1).stderr)
        self.assertIn("main", source.read_text())
        source.unlink()
        self.assertIn("-m FILE", self.generate(BOTH, "-m", "box.conf", status=1).stderr)

    def test_bad_usage(self):
        for words in ([], ["-z", "x.conf"], ["a.conf", "b.conf"], ["--dialect", "x", "a.conf"]):
            self.assertIn("usage:", self.call(CRUNCHGEN, *words, status=1).stderr)
        self.assertIn("did you mean 'build'", self.call(CRUNCHGEN, "biuld", status=1).stderr)

    def test_header_and_object_prefix(self):
        self.write("head.mk", "CPPFLAGS += -DWORD=header\n")
        self.generate(BOTH, "-h", "head.mk", "-o", "-p", "prefix")
        sources = self.files("src")
        self.make()
        self.assertEqual(self.says("bsd", "gnu"), ["header", "header"])
        self.assertEqual(self.files("src"), sources)
        for name in ("bsd", "gnu"):
            self.assertIn(f"prefix{self.dir}/src/{name}/main.o", self.files("prefix"))

    def test_netbsd_flags(self):
        self.program("a", more="CPPFLAGS+= -DWORD=${ONE}${TWO}${THREE}${CRUNCHEDPROG}", under="top/bin")
        self.program("b", under="top/other")
        self.write("top/other/b/word.c", "")
        self.call("cc", "-c", "src/bsd/word.c")
        self.write("lib/README", "")
        self.call("ar", "rcs", "lib/libword.a", "word.o")
        self.generate("srcdirs bin\nprogs a b\nspecial b srcdir other/b\nlibs -lword\n",
                      "--dialect=netbsd", "-O", "-D", "top", "-L", "lib", "-V", "ONE=x",
                      "-v", "TWO=y")
        self.make("box.crunched", "THREE=z", make="bmake")
        self.assertEqual(self.says("a", "b"), ["xyz1", "bsd"])

    def test_netbsd_o_builds_nothing(self):
        self.write("src/bsd/obj/README", "")
        self.call("cc", "-DWORD=ready", "-c", "../main.c", "../word.c", cwd=self.dir / "src/bsd/obj")
        self.generate("srcdirs src\nprogs bsd\n", "--dialect", "netbsd", "-o")
        self.make()
        self.assertEqual(self.says("bsd"), ["ready"])

    def test_openbsd_flags(self):
        self.write("src/bsd/out/README", "")
        self.generate("srcdirs .\nprogs bsd\n", "--dialect", "openbsd", "-E", "-M", "-O", "out",
                      "-D", "src")
        self.make("objs")
        self.call(CRUNCHGEN, "--dialect", "openbsd", "-h", "-k", "other", "src/bsd/out/word.o")
        self.assertIn(" t word", self.call("nm", "src/bsd/out/word.o").stdout)


if __name__ == "__main__":
    main()
