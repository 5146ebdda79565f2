"""A program that binds differently must not make copies of all that it shares."""
from harness import SOURCE, Case, main

TRAPS = SOURCE / "tests/traps/cases"
STDIO = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(int argc, char **argv) { FILE *f = fopen(argv[0], "r"); char *s = strdup(argv[0]);
    printf("%s %g\n", s, atof(s)); free(s); return f && fclose(f); }"""


class Sharing(Case):
    def size(self, config, cc="gcc"):
        self.crunch(f"cc {cc}\nsrcdirs . {TRAPS}/own-malloc\n{config}")
        return (self.dir / "box").stat().st_size

    def test_own_malloc(self):
        self.write("plain.c", STDIO)
        before = self.size("progs plain stock\n")
        self.assertLess(self.size("progs plain stock own\n") - before, 24_000)

    def test_iostream(self):
        self.write("plain.c", STDIO)
        self.write("stream/main.cc", "#include <iostream>\nint main() { std::cout << 1.5; }")
        both, plain, stream = (self.size(f"progs {names}\n")
                               for names in ("plain stream", "plain", "stream"))
        self.assertGreater(stream, plain + 500_000)
        self.assertLess(both - stream, 40_000)

    def test_equal_code_in_different_files(self):
        cases = "".join(f"case {i}: return hook(n * {i}) + {i * i};" for i in range(2000))
        for name in ("a", "b"):
            self.write(f"{name}/big.c", f"int hook(int); int big(int n) {{ switch (n) {{ {cases} }} return 0; }}")
            self.write(f"{name}/main.c", f"int big(int); int hook(int n) {{ return n + {ord(name)}; }}"
                       "int main(int argc, char **argv) { return big(argc); }")
        one = self.size("progs a\n", "musl-gcc")
        self.assertGreater(one, 40_000)
        self.assertLess(self.size("progs a b\n", "musl-gcc") - one, 1000)
        self.call("./box", "a", status=ord("a") + 2)
        self.call("./box", "b", status=ord("b") + 2)


main()
