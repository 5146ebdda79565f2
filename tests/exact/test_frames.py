"""A program's start-up does not grow with its siblings' unwind records."""
import re

from harness import Case, main


class Frames(Case):
    def instructions(self, *argv):
        said = self.call("valgrind", "--tool=callgrind", "--callgrind-out-file=counts", *argv).stderr
        return int(re.search(r"Collected : (\d+)", said)[1])

    def test_a_null_program_beside_a_large_one(self):
        names = [f"f{i}" for i in range(1500)]
        self.write("tiny.c", "int main(void) { return 0; }")
        self.write("big.c", "".join(f"int {name}(int x) {{ return x * {i}; }}\n" for i, name in enumerate(names)) +
                   f"int (*t[])(int) = {{ {','.join(names)} }}; int main(int c, char **v) {{ return t[c](1); }}")
        self.call("gcc", "-fno-pie", "-ffunction-sections", "-c", "tiny.c", "big.c")
        self.call("gcc", "-static", "tiny.o", "-o", "alone")
        self.crunch("cc gcc\nprogs tiny big\nspecial tiny objpaths tiny.o\nspecial big objpaths big.o\n")
        self.assertLess(self.instructions("./box", "tiny"), self.instructions("./alone") + 2000)


main()
