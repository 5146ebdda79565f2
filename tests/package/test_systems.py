"""A small tree of each build system, and the names of what it links."""
import os

from harness import main
from trees import MAKEFILE, SOURCES, PackageCase, says

AUTOTOOLS = {
    "configure.ac": """AC_INIT([hello], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
LT_INIT
AC_CHECK_FUNCS([puts])
AC_CHECK_HEADER([linux/fs.h], [], [AC_MSG_ERROR([no kernel headers])])
AC_CONFIG_FILES([Makefile greet.pc])
AC_OUTPUT
""",
    "Makefile.am": """lib_LTLIBRARIES = libgreet.la
libgreet_la_SOURCES = greet.c
pkginclude_HEADERS = greet.h
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = greet.pc
bin_PROGRAMS = hello
hello_LDADD = libgreet.la
""",
    "greet.pc.in": "prefix=@prefix@\nName: greet\nDescription: d\nVersion: 1\n"
                   "Cflags: -I${prefix}/include/hello\nLibs: -L${prefix}/lib -lgreet\n",
}
CMAKE = """cmake_minimum_required(VERSION 3.13)
project(hello C)
include(CheckFunctionExists)
check_function_exists(puts HAVE_PUTS)
find_library(MATH m REQUIRED)
add_library(greet greet.c)
add_executable(hello hello.c)
target_compile_definitions(hello PRIVATE WHOM="${WHOM}")
target_link_libraries(hello greet ${MATH})
"""
MESON = """project('hello', 'c')
executable('hello', 'hello.c', link_with: library('greet', 'greet.c'),
           c_args: '-DWHOM="@0@"'.format(get_option('whom')),
           dependencies: meson.get_compiler('c').find_library('m'))
"""
USER = '#include <stdio.h>\n#include <greet.h>\nint main(void) { puts(greet()); return 0; }\n'


class Systems(PackageCase):
    def test_autotools_with_libtool_and_a_package_that_uses_it(self):
        self.tree("pkg", {**SOURCES, **AUTOTOOLS})
        self.tree("app", {"app.c": USER, "Makefile":
                          "app: app.c\n\t$(CC) -o $@ $< `pkg-config --cflags --libs greet`\n"})
        before = self.snapshot("pkg")
        config = "cc musl-gcc\npackage pkg\npackage app\nprogs hello app\n"
        self.crunch(config)
        self.assertEqual(self.output("hello") + self.output("app"), "hello world\nhello\n")
        self.assertEqual(self.snapshot("pkg"), before)
        self.assertNotIn("conftest", self.crunch(config + "progs nonesuch\n", status=1).stderr)

        self.write("pkg/greet.c", SOURCES["greet.c"].replace("hello", "bye"))
        self.crunch(config)
        self.assertEqual(self.output("hello") + self.output("app"), "bye world\nbye\n")
        self.assertNotIn("checking for", (self.dir / "box.work/packages/pkg/log").read_text())

    def test_a_stale_configure_is_regenerated(self):
        script = ("AC_INIT([p], [1])\nAC_PROG_CC\nAC_DEFINE([WHOM], [\"%s\"])\n"
                  "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n")
        self.tree("p$g", {**SOURCES, "configure.ac": script % "old", "Makefile.in":
                          "hello:\n\t@CC@ @DEFS@ -o hello hello.c greet.c\n"})
        self.call("autoconf", cwd=self.dir / "p$g")
        self.write("p$g/configure.ac", script % "new")
        self.crunch("package p$g\nprogs hello\n")
        self.assertEqual(self.output("hello"), "hello new\n")

    def test_cmake(self):
        self.tree("my pkg", {**SOURCES, "CMakeLists.txt": CMAKE})
        self.crunch('cc musl-gcc\npackage "my pkg" -DWHOM=cmake\nprogs hello\n')
        self.assertEqual(self.output("hello"), "hello cmake\n")

    def test_a_cmake_program_with_a_version(self):
        self.tree("pkg", {**SOURCES, "CMakeLists.txt": "cmake_minimum_required(VERSION 3.13)\n"
                          "project(p C)\nadd_executable(say-hi hello.c greet.c)\n"
                          "set_target_properties(say-hi PROPERTIES VERSION 1.2)\n"})
        self.crunch("package pkg\nprogs say-hi say-hi-1.2\n")
        self.assertEqual(self.output("say-hi") + self.output("say-hi-1.2"), "hello world\n" * 2)

    def test_meson(self):
        self.tree("pkg", {**SOURCES, "meson.build": MESON,
                          "meson_options.txt": "option('whom', type: 'string')\n"})
        self.crunch("cc musl-gcc\npackage pkg -Dwhom=meson\nprogs hello\n")
        self.assertEqual(self.output("hello"), "hello meson\n")

    def test_any_hard_coded_compiler_becomes_the_configs(self):
        probe = ('#include <stdio.h>\nint main(void) {\n#ifdef __GLIBC__\nputs("glibc");\n'
                 '#else\nputs(WORD);\n#endif\nreturn 0; }\n')
        self.tree("pkg", {"p.c": probe, "Makefile": "all:\n\tgcc -o a p.c\n\t/usr/bin/gcc -o b p.c\n"
                          "\tccache cc -c p.c && clang -o c p.o\n"})
        self.crunch("cc musl-gcc\ncflags '-DWORD=\"not $glibc\"'\npackage pkg\nprogs a b c\n")
        self.assertEqual([self.output(name) for name in "abc"], ["not $glibc\n"] * 3)

    def test_cross_compiler(self):
        self.tree("pkg", {**SOURCES, "CMakeLists.txt": CMAKE})
        self.crunch("cc aarch64-linux-gnu-gcc\npackage pkg -DWHOM=arm\nprogs hello\n")
        self.assertEqual(self.call("qemu-aarch64", "box", "hello").stdout, "hello arm\n")

    def test_an_exception_passes_through_c(self):
        self.tree("pkg", {
            "call.c": "int call(void (*f)(void)) { f(); return 1; }\n",
            "x.cc": '#include <cstdio>\nextern "C" int call(void (*)());\n'
                    'int main() { try { call([] { throw 7; }); } catch (int n) '
                    '{ std::printf("%d\\n", n); } }\n',
            "Makefile": "x: x.o call.o\n\tg++ -o $@ $^\n"})
        self.crunch("package pkg\nprogs x\n")
        self.assertEqual(self.output("x"), "7\n")

    def test_a_library_with_no_install_rule(self):
        self.plain()
        self.tree("app", {"app.c": USER, "Makefile": "app: app.c\n\tcc -o app app.c -l greet\n"})
        self.crunch("package pkg\npackage app\nprogs app\n")
        self.assertEqual(self.output("app"), "hello\n")

    def test_a_static_library_brings_what_it_needs(self):
        self.tree("lib", {
            "greet.c": "const char *word(void);\nconst char *greet(void) { return word(); }\n",
            "word.c": 'const char *word(void) { return "private"; }\n',
            "libgreet.pc": "Name: g\nDescription: d\nVersion: 1\nLibs: -lgreet\n"
                           "Libs.private: -labsent -lword\n"})
        self.call("sh", "-c", "cc -c *.c && ar rc libgreet.a greet.o && ar rc libword.a word.o",
                  cwd=self.dir / "lib")
        self.plain(Makefile="hello: hello.o\n\tcc -o /dev/null $< -lgreet && cc -o $@ $< -lgreet\n")
        self.crunch("ldflags -Llib\npackage pkg\nprogs hello\n",
                    env={"PKG_CONFIG_PATH": str(self.dir / "lib")})
        self.assertEqual(self.output("hello"), "private world\n")

    def test_inputs_that_the_build_destroys(self):
        self.tree("pkg", {"a.c": says("a"), "b.c": says("b"), "Makefile": """all:
\tcc -c a.c -o x.o && echo x.o >list && cc -o a @list
\tcc -c b.c -o y.o && cp y.o x.o && ar rc libx.a x.o && cc -o new -L. -lx && mv new b
\trm x.o y.o libx.a list
"""})
        self.crunch("package pkg\nprogs a b\n")
        self.assertEqual(self.output("a") + self.output("b"), "a\nb\n")

    def test_the_users_own_objects_are_built_again(self):
        self.plain()
        self.call("make", "-C", "pkg")
        before = self.snapshot("pkg")
        self.crunch("cflags '-DWHOM=\"again\"'\npackage pkg\nprogs hello\n")
        self.assertEqual(self.output("hello"), "hello again\n")
        self.assertEqual(self.snapshot("pkg"), before)

    def test_symlinks_never_lead_back_to_the_users_files(self):
        self.plain(Makefile=MAKEFILE + "\techo spoilt >inside; echo spoilt >outside\n", kept="x")
        self.write("elsewhere", "x")
        os.symlink(self.dir / "pkg/kept", self.dir / "pkg/inside")
        os.symlink("../elsewhere", self.dir / "pkg/outside")
        os.symlink("..", self.dir / "pkg/loop")
        self.crunch("package pkg\nprogs hello\n")
        for name in ("pkg/kept", "elsewhere"):
            self.assertEqual((self.dir / name).read_text(), "x")

    def test_the_binary_does_not_depend_on_the_folder(self):
        self.tree("pkg", {"p.c": says("\" __FILE__ __DATE__ \""),
                          "Makefile": "p:\n\tcc -g -o p $(CURDIR)/p.c\n"})
        binaries = []
        for work in ("one", "two/deeper"):
            self.crunch("package pkg\nprogs p\n", "--work", work, env={"SOURCE_DATE_EPOCH": "0"})
            binaries.append((self.dir / "box").read_bytes())
        self.assertEqual(binaries[0], binaries[1])
        self.assertIn("1970", self.output("p"))


class Names(PackageCase):
    def setUp(self):
        super().setUp()
        for name in ("one", "two-1.0"):
            self.tree(name, {"p.c": says(name), "tests/p.c": says("test"), "Makefile":
                             "all:\n\tcc -o blkid p.c\n\tcc -o tests/blkid tests/p.c\n"
                             f"\tcc -o g{name[:3]} p.c\n"})
        self.packages = "package one\npackage two-1.0\n"

    def test_errors_list_the_candidates_and_special_from_chooses(self):
        errors = self.crunch(self.packages + "progs blkid\n", status=1).stderr
        self.assertIn("box.conf:3: 'blkid' is ambiguous", errors)
        self.assertIn("special blkid from one:./blkid", errors)
        self.assertIn("special blkid from two-1.0:./blkid", errors)
        errors = self.crunch(self.packages + "progs x\nspecial x from one:y\n", status=1).stderr
        self.assertIn("box.conf:4: no program 'y' in package one\n  it links: blkid gone\n", errors)
        errors = self.crunch(self.packages + "progs x\nspecial x from three\n", status=1).stderr
        self.assertIn("the packages are: one two-1.0", errors)

        self.crunch(self.packages + "progs blkid x t\nspecial blkid from two\n"
                    "special x from one:gone\nspecial t from one:tests/blkid\n")
        self.assertEqual([self.output(name) for name in ("blkid", "x", "t")],
                         ["two-1.0\n", "one\n", "test\n"])


class Failures(PackageCase):
    def test_a_failed_build_shows_its_log_and_can_be_mended(self):
        self.plain(**{"greet.c": "#error mend me\n"})
        errors = self.crunch("package pkg\nprogs hello\n", status=1).stderr
        self.assertIn("box.conf:1: building package pkg failed", errors)
        self.assertIn("mend me", errors)
        self.assertIn(str(self.dir / "box.work/packages/pkg/log"), errors)
        self.plain()
        self.crunch("package pkg\nprogs hello\n")
        self.assertEqual(self.output("hello"), "hello world\n")

    def test_a_shared_library_is_refused_only_when_it_is_needed(self):
        self.plain(**{"ok.c": says("ok"), "Makefile": "all:\n\tcc -o ok ok.c\n"
                      "\tcc -fPIC -shared -o libgreet.so greet.c\n"
                      "\tcc -o hello hello.c -L. -lgreet\n"})
        self.assertIn("libgreet.so", self.crunch("package pkg\nprogs hello\n", status=1).stderr)
        self.crunch("package pkg\nprogs ok\n")

    def test_what_is_not_a_package(self):
        self.write("empty/README", "")
        for line, cause in (("nonesuch", "is not a folder"), ("empty", "cannot tell how to build"),
                            ("empty --build-system=scons", "unknown build system")):
            errors = self.crunch(f"package {line}\nprogs x\n", status=1).stderr
            self.assertRegex(errors, f"box.conf:1: .*{cause}")


if __name__ == "__main__":
    main()
