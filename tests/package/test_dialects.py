"""Old and new packages build under a new compiler, with no flags from the user."""
from harness import main
from trees import PackageCase, says

OLD = """typedef enum { false, true } bool;
char *getenv();
main() { getenv("X"); printf("old %d\\n", (int)sizeof(bool)); return false; }
"""
NEW = '#include <stdio.h>\nint main() { auto x = 1.5; printf("%g\\n", x); }\n'
MAKEFILE = "p: p.o q.o\n\t$(CC) -o p p.o q.o\n"


class Dialects(PackageCase):
    def build(self, source, other="int q;", makefile=MAKEFILE, lines="", **options):
        self.tree("pkg", {"p.c": source, "q.c": other, "Makefile": makefile})
        return self.crunch(f"{lines}package pkg\nprogs p\n", **options)

    def test_old_c(self):
        for lines in ("", "libc musl\n", "cc clang-22\n", "cc gcc-12\n"):
            with self.subTest(lines):
                self.build(OLD, lines=lines)
                self.assertEqual(self.output("p"), "old 4\n")

    def test_c23_is_not_taken_for_old_c(self):
        """As old C this compiles too, and x is an int."""
        self.build(NEW)
        self.assertEqual(self.output("p"), "1.5\n")

    def test_all_files_have_one_dialect(self):
        self.build('#include <stdio.h>\nlong q(void);\nint main(void) { printf("%d\\n", q() == __STDC_VERSION__); }',
                   "typedef int bool; long q(void) { return __STDC_VERSION__; }")
        self.assertEqual(self.output("p"), "1\n")

    def test_a_mended_package_is_no_longer_old(self):
        self.build(NEW, "typedef int bool;")
        self.assertNotEqual(self.output("p"), "1.5\n")
        self.write("pkg/q.c", "int q;")
        self.crunch("package pkg\nprogs p\n")
        self.assertEqual(self.output("p"), "1.5\n")

    def test_a_real_error_is_reported(self):
        self.assertIn("nonesuch", self.build(OLD, "int q = nonesuch;", status=1).stderr)

    def test_old_tests_in_configure_find_their_features(self):
        self.script("pkg/configure", """echo 'main() { exit(0); }' >t.c; $CC t.c && echo '#define OLD 1' >c.h
echo 'int f(void) { return nonesuch(); }' >t.c; $CC -c t.c || echo '#define ABSENT 1' >>c.h
""")
        self.build('#include "c.h"\n#include <stdio.h>\nint main() { printf("%d\\n", OLD + ABSENT); }')
        self.assertEqual(self.output("p"), "2\n")

    def test_the_packages_own_werror(self):
        source = "static int unused(long long x) { return ({ 0; }); }\n" + says("built")
        for flags in ("-Werror=unused-function", "-Wall -Werror", "-pedantic-errors"):
            self.build(source, makefile=f"CFLAGS = {flags}\n{MAKEFILE}")
            self.assertEqual(self.output("p"), "built\n")
        self.build(source, lines="cflags -Werror=unused-function\n", status=1)

    def test_old_cmake(self):
        self.tree("pkg", {"p.c": says("old"), "CMakeLists.txt":
                          "cmake_minimum_required(VERSION 2.8.6)\nproject(p C)\nadd_executable(p p.c)\n"})
        self.crunch("package pkg\nprogs p\n")
        self.assertEqual(self.output("p"), "old\n")


main()
