"""The start-up arena."""
import signal

from harness import SOURCE, Case, main

WHERE = r"""#include <stdio.h>
#include <stdlib.h>
extern char end[];
int main(void) { printf("%d %d", (char *)malloc(100) < end, (char *)malloc(1 << 20) < end); EXTRA; }"""
SOURCES = {
    "where": "#define EXTRA\n" + WHERE,
    "twice": "#include <stdlib.h>\nint main(void) { void *volatile p = malloc(9); free(p); free(p); }",
    "empty": "#include <stdio.h>\n#include <stdlib.h>\n"
             'int main(void) { void *volatile p = malloc(9); printf("%d", !realloc(p, 0)); }',
    "churn": (SOURCE / "tests/runtime/churn.c").read_text(),
}


class Arena(Case):
    def check(self, cc):
        for name, text in SOURCES.items():
            self.write(f"src/{name}.c", text)
        config = f"cc {cc}\nsrcdirs src\nprogs {' '.join(SOURCES)}\nlibs -lpthread\n"
        self.crunch(config)
        self.assertEqual(self.call("./box", "where").stdout, "1 0")
        self.assertIn("double free", self.call("./box", "twice", status=-signal.SIGABRT).stderr)
        for seed in range(20):
            self.call("./box", "churn", seed)
        with_arena = self.call("./box", "empty").stdout
        self.crunch(config + "arena off\n")
        self.assertEqual(self.call("./box", "where").stdout, "0 0")
        self.assertEqual(self.call("./box", "empty").stdout, with_arena)

    def test_musl(self):
        self.check("musl-gcc")

    def test_glibc(self):
        self.check("gcc")

    def test_not_for_a_program_that_inspects_the_heap(self):
        self.write("src/probe.c", "#include <malloc.h>\n#define EXTRA mallinfo2()\n" + WHERE)
        self.crunch("srcdirs src\nprogs probe\n")
        self.assertEqual(self.call("./box", "probe").stdout, "0 0")


main()
