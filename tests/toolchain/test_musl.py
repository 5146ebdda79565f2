"""libc musl, with native and cross compilers, and drivers that cannot be used."""
import os

from harness import SOURCE, Case, main

PROGRAM = r"""#include <linux/fs.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef __GLIBC__
#error
#endif
int main(int argc, char **argv) { return printf("%d %Lg\n", !!malloc(9), 3.0L / (argc + 1)) < 0; }
"""


class Musl(Case):
    def test_each_compiler(self):
        self.write("p.c", PROGRAM)
        for cc, runner in (("gcc", []), ("gcc-12", []), ("ccache gcc", []), ("musl-gcc", []),
                           ("clang-14", []), ("clang-22", []),
                           ("clang-22 --target=aarch64-linux-gnu", ["qemu-aarch64"])):
            with self.subTest(cc):
                said = self.crunch(f"cc {cc}\nlibc musl\nsrcdirs .\nprogs p\n", "--work", "a #%b",
                                   env={"CCACHE_DIR": str(self.dir / "ccache")})
                self.assertEqual(said.stderr, "")
                self.assertEqual(self.call(*runner, "./box", "p").stdout, "1 1.5\n")
                self.assertLess((self.dir / "box").stat().st_size, 50000)

    def test_the_compiler_is_the_one_named(self):
        self.write("p.c", '#include <stdio.h>\nint main(void) { return printf("%d", __GNUC__) < 0; }')
        self.crunch("libc musl\nsrcdirs .\nprogs p\n")
        self.assertEqual(self.call("./box", "p").stdout,
                         self.call("cc", "-dumpversion").stdout.strip().split(".")[0])

    def test_a_second_build_compiles_nothing(self):
        self.write("p.c", PROGRAM)
        made = []
        for _ in range(2):
            self.crunch("libc musl\nsrcdirs .\nprogs p\n")
            made.append([path.stat().st_mtime_ns for path in sorted(self.dir.glob("box.work/**/*.o"))])
        self.assertEqual(*made)

    def test_nothing_of_the_other_libc_is_seen(self):
        self.write("header.c", "#include <gnu/libc-version.h>\nint main(void) { return 0; }")
        self.write("p.c", "int main(void) { return 0; }")
        self.write("cxx.cc", "int main() {}")
        for cc in ("gcc", "clang-22"):
            for lines, message in (("progs header", "libc-version.h"),
                                   ("progs p\nlibs -lmcheck", "cannot find -lmcheck"),
                                   ("progs cxx", "brings no libstdc++")):
                self.assertIn(message, self.crunch(f"cc {cc}\nlibc musl\nsrcdirs .\n{lines}\n", status=1).stderr)

    def test_a_dynamic_binary_uses_musls_loader(self):
        self.write("p.c", PROGRAM)
        for cc in ("gcc", "clang-22"):
            self.crunch(f"cc {cc}\nlibc musl\nsrcdirs .\nprogs p\nlibs_so -lc\n")
            self.assertIn("/lib/ld-musl-", self.call("readelf", "-l", "box").stdout)
            self.assertEqual(self.call("./box", "p").stdout, "1 1.5\n")

    def test_the_bundled_programs_on_boards(self):
        self.write("d/f", "one\ntwo\n")
        for triple, qemu in (("aarch64-linux-gnu", "qemu-aarch64"), ("arm-linux-gnueabihf", "qemu-arm"),
                             ("riscv64-linux-gnu", "qemu-riscv64")):
            with self.subTest(triple):
                self.crunch(f'cc {triple}-gcc\nlibc musl\ncflags -O0\ninclude "{SOURCE}/progs/progs.conf"\n')
                self.call(qemu, "./box", "cp", "-a", "d", triple)
                self.assertEqual(self.call(qemu, "./box", "ls", triple).stdout, "f\n")
                self.assertEqual(self.call(qemu, "./box", "grep", "-n", "t.o", f"{triple}/f").stdout, "2:two\n")

    def test_a_package_for_a_board(self):
        self.write("pkg/p.c", PROGRAM)
        self.write("pkg/Makefile", "p: p.c\n\t$(CC) -o p p.c\n")
        self.crunch("cc riscv64-linux-gnu-gcc\nlibc musl\npackage pkg\nprogs p\n")
        self.assertEqual(self.call("qemu-riscv64", "./box", "p").stdout, "1 1.5\n")

    def test_mistakes(self):
        self.write("p.c", "int main(void) { return 0; }")
        for lines, message in (("libc uclibc", "box.conf:1: expected: libc musl|default"),
                               ("libc musl\ncc gcc -m32", "box.conf:1: there is no musl for the machine"),
                               ("libc musl\ncc nonesuch", "box.conf:2: cannot find the compiler 'nonesuch'")):
            self.assertIn(message, self.crunch(f"{lines}\nsrcdirs .\nprogs p\n", status=1).stderr)

    def test_a_driver_that_hides_its_link(self):
        """zig cc rejects linker flags that it does not know, and other drivers ignore -###."""
        self.write("p.c", "int main(void) { return 0; }")
        for answer in ("echo 'error: unsupported linker arg' >&2; exit 1", "exit 0"):
            self.write("odd", f'#!/bin/sh\ncase "$*" in *-###*) {answer} ;; esac\nexec gcc "$@"\n').chmod(0o755)
            said = self.crunch("cc ./odd\nsrcdirs .\nprogs p\n", status=1).stderr
            self.assertRegex(said, "^box.conf:1: cannot use the compiler .*odd.*\n.*use gcc or clang")

    def test_the_cxx_driver_is_named_like_cc(self):
        self.write("p.cc", '#include <cstdio>\nint main() { return std::printf("%d", WHO) < 0; }')
        for name, text in (("arm-gcc-12", "gcc"), ("arm-g++-12", "g++ -DWHO=7"), ("launcher", "")):
            self.write(f"bin/{name}", f'#!/bin/sh\nexec {text} "$@"\n').chmod(0o755)
        self.crunch("cc launcher arm-gcc-12\nsrcdirs .\nprogs p\n", env={"PATH": f"{self.dir}/bin:{os.environ['PATH']}"})
        self.assertEqual(self.call("./box", "p").stdout, "7")


main()
