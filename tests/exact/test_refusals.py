"""What cannot behave as if linked alone stops the build, and what may fail later is told of."""
from harness import Case, main

NULL = "int main(void) { return 0; }"


class Refusals(Case):
    def refused(self, lines, *parts):
        self.write("box", "the old output")
        message = self.crunch("srcdirs .\n" + lines, status=1).stderr
        for part in parts:
            self.assertIn(part, message)
        self.assertEqual((self.dir / "box").read_text(), "the old output")

    def test_flags_and_linkers(self):
        self.write("a.c", NULL)
        for flag, part in (("-static-pie", "-static-pie is not supported"),
                           ("-Wl,-Ttext=0x1000", "cannot honour the linker flag -Ttext"),
                           ("-Wl,--section-start=.x=0", "--section-start"),
                           ("-Wl,-z,force-bti", "-z force-bti"),
                           ("-Wl,--defsym=x=y*2", "--defsym=x=y*2"),
                           ("-fuse-ld=gold", "the linker gold")):
            self.refused(f"progs a\nldflags {flag}\n", "box.conf:2:", part)

    def test_mixed_machines(self):
        self.write("a.c", NULL)
        self.call("aarch64-linux-gnu-gcc", "-c", "a.c", "-o", "far.o")
        self.refused("progs a b\nspecial b objpaths far.o\n", "b: ", "far.o", "aarch64", "x86-64")
        self.call("gcc", "-m32", "-c", "a.c", "-o", "narrow.o")
        self.refused("progs b\nspecial b objpaths narrow.o\n", "narrow.o", "32-bit", "box.conf:")

    def test_symbols(self):
        self.write("a.c", "int used(void); int main(void) { return used(); }")
        self.write("m.c", "int used(void) { return 0; } int gone(void); int idle(void) { return gone(); }")
        self.call("gcc", "-c", "-ffunction-sections", "m.c")
        self.call("ar", "rcs", "libm1.a", "m.o")
        self.refused("progs a\nspecial a lib libm1.a\n", "a: undefined symbol 'gone'", "libm1.a(m.o)")
        (self.dir / "box").unlink()
        self.crunch("srcdirs .\nprogs a\nspecial a lib libm1.a -Wl,--gc-sections\n")
        self.refused("progs a\nspecial a lib m.o m.o\n", "a: 'used' is defined twice", "m.o")

    def test_shared_library(self):
        self.write("a.c", NULL)
        self.call("gcc", "-shared", "a.c", "-o", "libonly.so")
        self.refused("progs a\nspecial a lib -L. -lonly\n", "needs the shared library", "libonly.so")

    def test_ifunc_on_musl(self):
        self.write("a.c", "static int f(void) { return 0; } static void *r(void) { return f; }"
                   'int g(void) __attribute__((ifunc("r"))); int main(void) { return g(); }')
        self.refused("progs a\ncc musl-gcc\n", "has an ifunc")

    def test_warnings(self):
        self.write("quiet.c", NULL)
        self.write("loud.c", "#include <dlfcn.h>\n#include <iconv.h>\n#include <pwd.h>\n#include <stdlib.h>\n"
                   'int main(void) { return getpwnam("x") || iconv_open("", "") || dlopen("x", 0) || system("x"); }')
        message = self.crunch("srcdirs .\nprogs quiet loud\n").stderr
        self.assertIn("loud needs glibc's shared libraries for getpwnam, iconv_open, dlopen", message)
        self.assertRegex(message, "/bin/sh.*: loud\n")
        self.assertNotIn("quiet", message)
        self.write("deep.c", '#include <glob.h>\nint main(void) { glob_t g; return glob("~x", GLOB_TILDE, 0, &g); }')
        self.assertIn("libraries for glob\n", self.crunch("srcdirs .\nprogs deep\n").stderr)
        self.assertNotIn("glibc", self.crunch("cc musl-gcc\nsrcdirs .\nprogs loud\n").stderr)


main()
