"""One target suits every program, whatever their order and however they were built."""
import itertools

from harness import CRUNCHGEN, Case, main
from toolchains import TOOLCHAINS, crunch_links

HELLO = 'int puts(const char *); int main(void) { return puts("hi") < 0; }'


class Target(Case):
    def in_each_order(self, links):
        for order in itertools.permutations(links):
            self.call("rm", "-rf", "links")
            crunch_links(self.dir, {name: links[name] for name in order})
            yield

    def test_a_newer_assembler_than_a_siblings_linker(self):
        self.write("a.c", "int cb(void), take(long, long, long, long, long, long, long, int (*)(void));\n"
                   "int main(int c, char **v) { return take(c, 2, 3, 4, 5, 6, (long)v, cb); }")
        self.write("b.c", "int cb(void) { return 42; }\n"
                   "int take(long a, long b, long c, long d, long e, long f, long g, int (*p)(void)) { return p(); }")
        self.write("old.c", HELLO)
        self.call("gcc", "-Os", "-fPIE", "-c", "a.c", "b.c")
        self.call("musl-gcc", "-c", "old.c")
        old = TOOLCHAINS["musl-gcc"]
        for linked_by in (TOOLCHAINS["glibc"], old):
            for _ in self.in_each_order({"new": (linked_by, ["a.o", "b.o"]), "old": (old, ["old.o"])}):
                self.call("./box", "new", status=42)
                self.assertEqual(self.call("./box", "old").stdout, "hi\n")

    def test_the_entry_is_for_the_oldest_processor(self):
        self.write("hi.c", HELLO)
        self.call("gcc", "-c", "hi.c")
        musl = TOOLCHAINS["musl"]
        for _ in self.in_each_order({"fast": (musl, ["-march=x86-64-v4", "-mbmi2", "hi.o"]), "slow": (musl, ["hi.o"])}):
            self.assertEqual(self.call("qemu-x86_64", "-cpu", "qemu64", "./box", "slow").stdout, "hi\n")

    def test_an_arm_program_for_an_older_processor(self):
        self.write("p.c", 'void _start(void) { __asm__("mov r0, #7; mov r7, #1; svc 0"); }')
        self.write("hi.c", HELLO)
        flags = ["-march=armv6", "-marm", "-mfpu=vfp"]
        self.call("arm-linux-gnueabihf-gcc", *flags, "-O", "-c", "p.c")
        self.call("arm-linux-gnueabihf-gcc", "-c", "hi.c")
        arm = TOOLCHAINS["armhf"]
        for _ in self.in_each_order({"v7": (arm, ["hi.o"]), "v6": (arm, [*flags, "-nostdlib", "p.o"])}):
            self.call("qemu-arm", "-cpu", "arm1176", "./box", "v6", status=7)

    def test_the_largest_page_size(self):
        self.write("hi.c", HELLO)
        self.call("gcc", "-c", "hi.c")
        for _ in self.in_each_order({"a": (TOOLCHAINS["glibc"], ["hi.o"]),
                                     "b": (TOOLCHAINS["musl"], ["-Wl,-z,max-page-size=65536", "hi.o"])}):
            loads = [line.split()[-1] for line in self.call("readelf", "-lW", "box").stdout.splitlines() if "LOAD" in line]
            self.assertEqual(loads, ["0x10000"] * 2)
            self.assertEqual(self.call("./box", "a").stdout, "hi\n")

    def test_no_header_points_past_the_end(self):
        self.write("tls.c", "static _Thread_local volatile int n = 4; int main(void) { return n; }")
        for lines in ("", "ldflags -fuse-ld=lld"):
            self.crunch(f"libc musl\nsrcdirs .\nprogs tls\n{lines}\n")
            self.call("llvm-strip-22", "-o", "stripped", "box")
            self.call("./stripped", "tls", status=4)

    def test_debug_information_does_not_change_the_binary(self):
        for name in "ab":
            self.write(f"{name}.c", f'int printf(const char *, ...); int {name}1(int x) {{ return printf("%d", x); }}\n'
                       f'const char *const words[] = {{ "one", "two" }};\n'
                       f"int main(int c, char **v) {{ return {name}1(*words[c]); }}")
        for cc in ("gcc", "clang-22"):
            binaries = []
            for flags in ("", "-g", "-g3 -gz"):
                self.crunch(f"cc {cc}\nlibc musl\nsrcdirs .\nprogs a b\ncflags -fno-inline {flags}\n")
                binaries.append((self.dir / "box").read_bytes())
            self.assertEqual(len(set(binaries)), 1)

    def test_the_linkers_own_folders(self):
        """GNU ld looks in usr/local/lib/TRIPLE before usr/local/lib."""
        self.write("p.c", "int q(void); int main(void) { return q(); }")
        for folder, value in (("usr/local/lib/x86_64-linux-gnu", 1), ("usr/local/lib", 2)):
            self.write(f"root/{folder}/q.c", f"int q(void) {{ return {value}; }}")
            self.call("sh", "-c", "gcc -c q.c && ar rc libq.a q.o", cwd=self.dir / "root" / folder)
        libraries = f"-Wl,--sysroot={self.dir}/root -lq"
        self.call("gcc-12", "-static", "p.c", *libraries.split(), "-o", "alone")
        self.crunch(f"cc gcc-12\nsrcdirs .\nprogs p\nspecial p lib {libraries}\n")
        self.call("./alone", status=1)
        self.call("./box", "p", status=1)

    def test_cflags_that_affect_the_link(self):
        self.write("p.c", "int main(void) { volatile float x = 1e-38f; x /= 100; return x == 0; }")
        self.crunch("srcdirs .\nprogs p\ncflags -funsafe-math-optimizations -imacros /dev/null\n")
        self.call("./box", "p", status=1)

    def test_a_flags_operand_is_no_input(self):
        self.write("pkg/p.c", "int main(void) { return X; }")
        self.write("pkg/cfg.h", "#define X 3\n")
        for flags in ("-imacros cfg.h", "--include cfg.h", "--define-macro X=3", "-undef -iwithprefix x -DX=3"):
            self.write("pkg/Makefile", f"p: p.c\n\t$(CC) {flags} --output p p.c\n")
            self.crunch("libc musl\npackage pkg\nprogs p\n")
            self.call("./box", "p", status=3)

    def test_a_program_that_is_changed_after_its_link(self):
        self.write("pkg/p.c", '__attribute__((section(".stamp"), used)) const char stamp[4] = "old";' + HELLO)
        self.write("pkg/new", b"new\0")
        for edit, status in (("objcopy --update-section .stamp=new p", 1), ("objcopy --add-section .more=new p", 1),
                             ("cat new >>p", 1), ("sed -i s/hi/ho/ p", 1), ("strip p", 0),
                             ("objcopy --add-gnu-debuglink=new p", 0)):
            self.write("pkg/Makefile", f"p: p.c\n\t$(CC) -g -o p p.c\n\t{edit}\n")
            for _ in range(2):
                said = self.crunch("libc musl\npackage pkg\nprogs p\n", status=status).stderr
                self.assertEqual("changes 'p' after linking it" in said, bool(status), edit)
        self.call(CRUNCHGEN, "record", "-o", "r.links", "--", "sh", "-c", "cc -o q pkg/p.c && cat pkg/new >>q")
        self.crunch("links r.links\nprogs q\n", status=1)


main()
