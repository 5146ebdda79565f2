"""What an object holds is understood, or refused by name."""
from harness import Case, main

NULL = "int main(void) { return 0; }"


class Objects(Case):
    def test_the_unknown_is_refused(self):
        self.write("main.c", NULL)
        self.call("gcc", "-c", "main.c")
        for text, cause in (('.section odd, "a", @0x6fff4c04', "section odd has the type 0x6fff4c04"),
                            ('.section odd, "0x1000002"', "section odd has the flags 0x1000000"),
                            (".data; .quad main@SIZE", "a relocation of type 33"),
                            ('.section .tdata, "awT"; .long main - .', "no plain address")):
            self.write("odd.s", text + "\n")
            self.call("gcc", "-c", "odd.s")
            said = self.crunch("progs p\nspecial p objpaths main.o odd.o\n", status=1).stderr
            self.assertRegex(said, f"odd.o: cannot use this file: .*{cause}")

    def test_an_offset_in_a_section_that_is_not_loaded_is_refused(self):
        self.write("main.c", "extern int offset; int main(void) { return offset; }")
        for section in (".debug_info", "messages"):
            self.write("odd.s", f'.section {section}, ""; here: .long 1; .data; .globl offset; offset: .long here\n')
            self.call("gcc", "-c", "main.c", "odd.s")
            said = self.crunch("progs p\nspecial p objpaths main.o odd.o\n", status=1).stderr
            self.assertRegex(said, r"p: offset refers to a section of \S*odd.o that is not loaded")

    def test_a_partial_link_of_lto_and_plain_code(self):
        for name in "ab":
            self.write(f"{name}.c", f"int {name}(void) {{ return 0; }}")
        self.write("main.c", NULL)
        self.call("sh", "-ec", 'gcc -flto -c a.c main.c; gcc -c b.c; "$(gcc -print-prog-name=ld)" -r a.o b.o -o ab.o')
        self.assertIn(".gnu_object_only", self.crunch("progs p\nspecial p objpaths main.o ab.o\n", status=1).stderr)

    def test_lto_runs_whenever_it_would_alone(self):
        self.write("p/a.c", "int seen(int); int main(void) { return seen(1); }")
        self.write("p/b.c", "int seen(int x) { return __builtin_constant_p(x) ? 7 : 1; }")
        (self.dir / "cache").mkdir()
        for lines, status in (("cflags -O2 -flto -ffat-lto-objects", 7),
                              ("cflags -O2 -flto -ffat-lto-objects\nldflags -fno-lto", 1),
                              (f"cflags -O2 -flto -flto-incremental={self.dir}/cache", 7)):
            self.crunch(f"libc musl\nsrcdirs .\nprogs p\n{lines}\n")
            self.call("./box", "p", status=status)

    def test_the_section_of_a_set_that_gnu_ld_keeps_is_not_one_from_lto(self):
        entry = '__attribute__((section("set"), used)) static const int entry = %d;'
        self.write("other.c", entry % 2)
        self.write("main.c", entry % 1 + """extern const int __start_set[] __attribute__((weak));
            extern const int __stop_set[] __attribute__((weak));
            int sum(void) { int n = 0; for (const int *e = __start_set; e < __stop_set; e++) n += *e; return n; }
            int main(void) { return sum() + !__start_set; }""")
        self.call("gcc", "-O0", "-flto", "-c", "main.c")
        self.call("gcc", "-c", "other.c")
        flags = "-flto -Wl,--gc-sections,-z,start-stop-gc"
        self.call("gcc", "-static", *flags.split(), "main.o", "other.o", "-o", "alone")
        self.call("./alone", status=2)
        self.crunch(f"cc gcc\nldflags {flags}\nprogs p\nspecial p objpaths main.o other.o\n")
        self.call("./box", "p", status=2)

    def test_compact_relocations(self):
        self.write("p.c", 'int puts(const char *); const char *w[] = { "a", "bc" + 1 }; int main(int c, char **v) { return puts(w[c]) < 0; }')
        self.crunch("cc clang-22\nlibc musl\nsrcdirs .\nprogs p\ncflags -g -Wa,--crel,--allow-experimental-crel\n")
        self.assertEqual(self.call("./box", "p").stdout, "c\n")

    def test_debug_sections_in_zstd(self):
        self.write("p.c", "int main(void) { return 0; }" + "".join(f"int variable_{i};" for i in range(50)))
        self.call("sh", "-ec", "gcc-12 -g -c p.c; objcopy --compress-debug-sections=zstd p.o")
        self.assertIn("ZSTD", self.call("readelf", "-t", "p.o").stdout)
        self.crunch("libc musl\nprogs p\nspecial p objpaths p.o\n")
        self.assertIn("variable_49", self.call("readelf", "--debug-dump=info", "box.work/box.unstripped").stdout)


main()
