"""crunchide, judged by linking what it has hidden."""
import shutil

from harness import CRUNCHIDE, Case, main

# Two copies of this, with every kind of definition under the same names, must not meet.
PROGRAM = """
int common, big[100] __attribute__((aligned(64)));
__thread int local = N;
int strong = N;
__attribute__((weak)) int weak(void) { return N; }
int from_group(void);
extern int absent __attribute__((weak));
int ENTRY(void)
{
	return ++common + ++big[99] + (long)big % 64 + local + strong + weak() + from_group() + !!&absent;
}
"""
GROUPS = """
inline int &counter() { static int n = N; return n; }
template <int> struct Shape { virtual int size() { return N; } };
extern "C" int from_group() { Shape<0> s, *volatile p = &s; return counter()++ + p->size(); }
"""
DRIVER = '#include <stdio.h>\nint a(void), b(void);\nint main(void) { printf("%d %d", a(), b()); }\n'
ASSEMBLY = """
.data
.globl kept, hidden
.weak soft
.comm shared, 8, 8
kept: .long hidden, soft, shared, outside
hidden: .long 1
soft: .long 2
"""


class Crunchide(Case):
    def defined(self, path):
        """The names of the global definitions."""
        rows = [line.split() for line in self.call("readelf", "-sW", path).stdout.splitlines()]
        return sorted(row[-1] for row in rows if len(row) >= 8 and row[0][:-1].isdigit()
                      and row[4] != "LOCAL" and row[-2] != "UND")

    def compile_pair(self, cc):
        self.write("program.c", PROGRAM)
        self.write("groups.cc", GROUPS)
        self.write("driver.c", DRIVER)
        for name, number in (("a", 10), ("b", 100)):
            self.call(cc, "-fcommon", f"-DN={number}", f"-DENTRY={name}", "-c", "program.c",
                      "-o", f"{name}1.o")
            self.call(cc, "-fno-rtti", f"-DN={number}", "-g", "-c", "groups.cc", "-o", f"{name}2.o")
        self.call(cc, "-c", "driver.c")

    def check_pair(self, linker):
        self.call("gcc", f"-fuse-ld={linker}", "driver.o", "a.o", "b.o", "-o", "both")
        self.assertEqual(self.call("./both").stdout, "52 502")

    def test_partial_links_of_each_linker(self):
        for cc in ("gcc", "clang-22"):
            self.compile_pair(cc)
            for linker in ("bfd", "gold", "lld", "mold"):
                with self.subTest(cc=cc, linker=linker):
                    for name in "ab":
                        self.call(f"ld.{linker}", "-r", "-o", f"{name}.o", f"{name}1.o", f"{name}2.o")
                    self.call(CRUNCHIDE, "-k", "a", "-k", "b", "a.o", "b.o")
                    self.assertEqual(self.defined("a.o"), ["a"])
                    self.check_pair(linker)
                    self.check_pair("bfd")

    def test_renaming(self):
        self.compile_pair("gcc")
        for name in "ab":
            self.call("ld", "-r", "-o", f"{name}.o", f"{name}1.o", f"{name}2.o")
            self.call(CRUNCHIDE, "-M", "-k", name, f"{name}.o")
        self.check_pair("bfd")

    def test_classes_and_byte_orders(self):
        self.write("data.s", ASSEMBLY)
        self.write("other.s", ".data\n.globl outside, hidden, soft, shared\n"
                   "outside: hidden: soft: shared: .long 0\n")
        for target in ("i386", "armeb", "powerpc", "powerpc64", "aarch64_be", "mips", "mips64el"):
            with self.subTest(target):
                self.call("clang-22", f"--target={target}-linux-gnu", "-c", "data.s", "other.s")
                self.call(CRUNCHIDE, "-k", "kept", "data.o")
                self.assertEqual([n for n in self.defined("data.o") if "$$" not in n], ["kept"])
                self.assertRegex(self.call("readelf", "-rW", "data.o").stdout,
                                 "(?s)hidden.*soft.*shared.*outside")
                self.call("ld.lld-22", "-e", "kept", "data.o", "other.o")

    def test_more_sections_than_16_bits_count(self):
        # The smaller count needs no index table until the common symbol gets its section.
        for count in (65272, 66000):
            self.write("many.s", "".join(f'.section .data.{i},"aw"\n.globl s{i}\ns{i}: .long {i}\n'
                                         for i in range(count))
                       + f'.comm zero,4,4\n.data\n.globl kept\nkept: .quad s{count - 1}, zero\n'
                       + ('.section .note.GNU-stack\n'))
            self.write("main.c", "extern int *kept[]; int zero = 1, s0;\n"
                       f"int main(void) {{ return *kept[0] != {count - 1} || *kept[1]; }}\n")
            self.call("as", "many.s", "-o", "many.o")
            self.call(CRUNCHIDE, "-k", "kept", "many.o")
            self.assertEqual(self.defined("many.o"), ["kept"])
            self.call("gcc", "-fuse-ld=lld", "main.c", "many.o")
            self.call("./a.out")

    def test_keep_file_mode_and_symlink(self):
        self.write("data.s", ASSEMBLY)
        self.call("as", "data.s", "-o", "data.o")
        (self.dir / "data.o").chmod(0o640)
        (self.dir / "link.o").symlink_to("data.o")
        self.write("keep", "\ufeffsoft \r\n\r\nshared")
        self.call(CRUNCHIDE, "-f", "keep", "link.o")
        self.assertEqual(self.defined("data.o"), ["shared", "soft"])
        self.assertEqual((self.dir / "data.o").stat().st_mode & 0o777, 0o640)
        once = (self.dir / "data.o").read_bytes()
        self.call(CRUNCHIDE, "-f", "keep", "data.o")
        self.assertEqual((self.dir / "data.o").read_bytes(), once)

    def test_bad_files_are_left_alone_and_the_rest_are_done(self):
        self.write("a.c", "int a;")
        self.call("gcc", "-c", "a.c")
        self.call("gcc", "-flto", "-c", "a.c", "-o", "lto.o")
        shutil.copy("/bin/true", self.dir / "program")
        self.write("cut.o", (self.dir / "a.o").read_bytes()[:-40])
        self.write("empty.o", "")
        self.write("lib.a", "!<arch>\n")
        causes = {"cut.o": "truncated", "empty.o": "empty", "a.c": "not an ELF", "lto.o": "LTO",
                  "program": "executable", "lib.a": "archive"}
        before = {name: (self.dir / name).read_bytes() for name in causes}
        done = self.call(CRUNCHIDE, *causes, "absent.o", "a.o", status=1)
        for name, cause in causes.items():
            self.assertRegex(done.stderr, f"{name}: .*{cause}")
            self.assertEqual((self.dir / name).read_bytes(), before[name])
        self.assertIn("absent.o: cannot read", done.stderr)
        self.assertEqual(self.defined("a.o"), [])
        self.assertIn("usage:", self.call(CRUNCHIDE, status=1).stderr)
        self.assertIn("nokeep:", self.call(CRUNCHIDE, "-f", "nokeep", "a.o", status=1).stderr)


if __name__ == "__main__":
    main()
