"""Programs with makefiles, and the directives of the three BSDs."""
import os

from harness import main
from tree import GNU_MAKEFILE, MAIN, TreeCase

BOTH = "srcdirs src\nprogs bsd gnu\n"


class Makefiles(TreeCase):
    def test_never_stale_and_no_needless_work(self):
        self.program("bsd", more='.include "../flags.mk"')
        self.program("gnu", GNU_MAKEFILE, more="include ../flags.mk")
        self.write("src/flags.mk", "")
        self.call("cc", "-DWORD=stale", "-c", "main.c", "word.c", cwd=self.dir / "src/bsd")
        self.call("cc", "-DWORD=stale", "-c", "main.c", "word.c", cwd=self.dir / "src/gnu")
        self.crunch(BOTH)
        self.assertEqual(self.says("bsd", "gnu"), ["bsd", "gnu"])

        def times(name):
            return {path: path.stat().st_mtime_ns for path in self.dir.rglob(name)}

        objects, mains = times("*word.o") | times("box"), times("*main.o")
        self.crunch(BOTH)
        self.assertEqual(times("*word.o") | times("box"), objects)
        for name in ("bsd", "gnu"):
            os.utime(self.write(f"src/{name}/word.h", "#ifndef WORD\n#define WORD new\n#endif\n"),
                     (9, 9))
        self.crunch(BOTH)
        self.assertEqual(self.says("bsd", "gnu"), ["new", "new"])
        self.assertEqual(times("*main.o"), mains)
        self.write("src/flags.mk", "CPPFLAGS += -DWORD=included\n")
        self.crunch(BOTH)
        self.assertEqual(self.says("bsd", "gnu"), ["included", "included"])
        self.crunch(BOTH + "cflags -UWORD -DWORD=flag\n")
        self.assertEqual(self.says("bsd", "gnu"), ["flag", "flag"])

    def test_buildopts_objvar_and_a_shared_folder(self):
        self.program("bsd", more=".if defined(SMALL)\nCFLAGS+= -DWORD=small\n.endif")
        self.program("two", GNU_MAKEFILE, file="Other.mk",
                     more="LIST := $(OBJS)\nOBJS = none.o\nifdef SMALL\nCFLAGS = -DWORD=$(W)\nendif")
        self.crunch("srcdirs src\nprogs bsd a b\nbuildopts -DSMALL W=a\nspecial b buildopts W=b\n"
                    + "".join(f"special {name} srcdir src/two\nspecial {name} objvar LIST\n"
                              f"special {name} mf_name Other.mk\n" for name in "ab"))
        self.assertEqual(self.says("bsd", "a", "b"), ["small", "a", "b"])

    def test_objs_of_one_name_in_two_folders(self):
        self.write("src/q/x/part.c", MAIN)
        self.write("src/q/y/part.c", 'const char *word(void) { return "both"; }\n')
        self.crunch("srcdirs src\nprogs q\nspecial q objs x/part.o y/part.o\n")
        self.assertEqual(self.says("q"), ["both"])

    def test_prog_alone_generated_header_and_cxx(self):
        self.write("src/one/one.c", '#include "made.h"\n' + MAIN)
        self.write("src/one/Makefile", "PROG= one\nSRCS= one.c made.h\nCFLAGS+= -I.\nmade.h:\n"
                   "\techo 'const char *word(void) { return \"made\"; }' >$@\n"
                   ".include <bsd.prog.mk>\n")
        self.write("src/two/two.cc", "#include <cstdio>\nint main() { try { throw 2; } "
                   "catch (int n) { std::printf(\"%d\", n); } }\n")
        self.write("src/two/Makefile", "PROG = two\n")
        before = self.files("src/one")
        self.crunch("srcdirs src\nprogs one two\n")
        self.assertEqual(self.says("one", "two"), ["made", "2"])
        self.assertEqual(self.files("src/one"), before)
        made = (self.dir / "box.work/make/one/obj/one.o").stat().st_mtime_ns
        self.crunch("srcdirs src\nprogs one two\n")
        self.assertEqual((self.dir / "box.work/make/one/obj/one.o").stat().st_mtime_ns, made)

    def test_objs_objdir_and_objpaths(self):
        for name in ("listed", "ready"):
            self.program(name, more="SRCS+= absent.c")
        self.program("bare", None)
        self.write("src/bare/unused.c", "#error")
        self.program("paths", GNU_MAKEFILE)
        self.write("elsewhere/README", "")
        self.call("cc", "-DWORD=prebuilt", "-c", "../src/ready/main.c", "../src/ready/word.c",
                  cwd=self.dir / "elsewhere")
        self.crunch("srcdirs src\nprogs listed ready bare paths nosource\n"
                    "special listed objs main.o word.o main.o\nspecial bare objs main.o word.o\n"
                    "special paths objpaths src/paths/main.o src/paths/word.o\n"
                    + "".join(f"special {name} objdir elsewhere\nspecial {name} objs main.o word.o\n"
                              for name in ("ready", "nosource")))
        self.assertEqual(self.says("listed", "ready", "bare", "paths", "nosource"),
                         ["listed", "prebuilt", "bare", "paths", "prebuilt"])

    def test_folders_with_spaces(self):
        self.program("bsd", under="my src$x")
        self.program("gnu", GNU_MAKEFILE, under="my src$x")
        self.crunch("srcdirs 'my src$x'\nprogs bsd gnu\n", "--work", "it's $work")
        self.assertEqual(self.says("bsd", "gnu"), ["bsd", "gnu"])

    def test_faults_are_named(self):
        self.program("a", "all:\n")
        done = self.crunch("srcdirs src\nprogs a\n", status=1)
        self.assertIn("box.conf:2: cannot tell the objects of 'a'", done.stderr)
        self.program("a")
        self.write("src/a/word.c", "#error on purpose\n")
        done = self.crunch("srcdirs src\nprogs a\n", status=1)
        self.assertRegex(done.stderr, "(?s)box.conf:2: making the objects of a failed.*on purpose")
        self.program("a")
        self.crunch("srcdirs src\nprogs a\n")
        (self.dir / "src/a/word.c").unlink()
        self.assertIn("word.", self.crunch("srcdirs src\nprogs a\n", status=1).stderr)


class Libraries(TreeCase):
    def test_keep_lends_a_symbol_but_no_constructor(self):
        self.write("src/owner.c", '#include <stdio.h>\nconst char *word(void) { return "own"; }\n'
                   'const char *lent(void) { return word(); }\n'
                   '__attribute__((constructor)) static void start(void) { puts("start"); }\n'
                   'int main(void) { return puts(lent()) < 0; }\n')
        self.write("src/user.c", '#include <stdio.h>\nconst char *lent(void);\n'
                   'const char *word(void) { return "user"; }\n'
                   'int main(void) { return printf("%s %s", lent(), word()) < 0; }\n')
        config = "srcdirs src\nprogs owner user\n"
        self.assertIn("lent", self.crunch(config, status=1).stderr)
        for more in ("special owner keep lent\n", "special owner keepsymbols lent word\n",
                     "special owner keep lent\ncc musl-gcc\ncflags -flto\n"):
            self.crunch(config + more)
            self.assertEqual(self.says("owner", "user"), ["start\nown", "own user"])

    def test_first_line_chooses_between_a_package_and_sources(self):
        self.write("pkg/a.c", '#include <stdlib.h>\nint main(void) { return system(0) ? 3 : 4; }\n')
        self.write("pkg/Makefile", "a: a.o\n")
        self.write("src/a.c", "int main(void) { return 5; }\n")
        self.write("lib/system.c", "int system(const char *text) { return !!text; }\n")
        self.crunch("package pkg\nsrcdirs src\nprogs a\nlibs lib/\n")
        self.call("./box", "a", status=3)
        self.crunch("srcdirs src\npackage pkg\nprogs a\n")
        self.call("./box", "a", status=5)

    def test_libdirs_objects_and_careless_order(self):
        self.write("src/a.c", MAIN)
        self.write("word.c", "const char *inner(void); const char *word(void) { return inner(); }")
        self.write("inner.c", "extern char hack[]; const char *inner(void) { return hack; }")
        self.write("hack.c", 'char hack[] = "hack";')
        self.write("lib/obj/README", "")
        self.call("cc", "-c", "word.c", "inner.c", "hack.c")
        for name in ("word", "inner"):
            self.call("ar", "rcs", f"lib/obj/lib{name}.a", f"{name}.o")
        self.crunch("srcdirs src\nprogs a\nlibdirs lib\nlibs hack.o -linner -lword hack.o\n")
        self.assertEqual(self.says("a"), ["hack"])

    def test_libs_so_runs_only_the_programs_own_constructors(self):
        for name in "ab":
            self.write(f"src/{name}.c", MAIN + "__attribute__((constructor)) static void start(void)"
                       f' {{ puts("{name}"); }}\n')
        self.write("word.c", 'const char *word(void) { return "shared"; }')
        self.call("cc", "-shared", "-fPIC", "word.c", "-o", "libword.so")
        self.crunch("srcdirs src\nprogs a b\nlibs -L. -lword\nlibs_so -lword\n")
        for name in "ab":
            done = self.call("./box", name, env={"LD_LIBRARY_PATH": str(self.dir)})
            self.assertEqual(done.stdout.split(), [name, "shared"])
        self.assertIn("libword.so", self.call("readelf", "-d", "box").stdout)

    def test_libbsd_overlay(self):
        for name in "ab":
            self.write(f"src/{name}/{name}.c", "#include <err.h>\n#include <stdlib.h>\n"
                       "#include <string.h>\nint main(void) { char text[3];\n"
                       'strlcpy(text, "4200", sizeof(text));\n'
                       'errx(0, "%s %lld", getprogname(), strtonum(text, 0, 99, 0)); }\n')
            self.write(f"src/{name}/Makefile", f"PROG= {name}\n.include <bsd.prog.mk>\n")
        flags = self.call("pkg-config", "--cflags", "libbsd-overlay").stdout
        self.crunch(f"srcdirs src\nprogs a b\nlibs -lbsd\ncflags -Werror {flags}")
        self.assertEqual(self.call("./box", "b").stderr, "b: b 42\n")


if __name__ == "__main__":
    main()
