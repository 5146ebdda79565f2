"""The start-up arena."""
import signal

from harness import SOURCE, Case, main

# Only the arena puts a small block straight after one of another size class.
WHERE = r"""#include <stdio.h>
#include <stdlib.h>
#include <malloc.h>
int main(void) {
    char *a = malloc(1), *b = malloc(700), *c = malloc(1);
    EXTRA;
    free(malloc(9));
    return printf("%d %p", b - a == 16 && c - b < 1024, a) < 0;
}"""
SOURCES = {
    "where": "#define EXTRA\n" + WHERE,
    "marked": "#define EXTRA\n" + WHERE,
    "empty": "#include <stdio.h>\n#include <stdlib.h>\n"
             'int main(void) { void *volatile p = malloc(9); printf("%d", !realloc(p, 0)); }',
    **{name: (SOURCE / f"tests/runtime/{name}.c").read_text() for name in ("churn", "misuse")},
}


class Arena(Case):
    def has_arena(self, name, *before):
        return self.call(*before, "./box", name).stdout[0] == "1"

    def check(self, libc):
        for name, text in SOURCES.items():
            self.write(f"src/{name}.c", text)
        config = (f"libc {libc}\ncflags -fno-builtin -w\nsrcdirs src\nprogs {' '.join(SOURCES)}\n"
                  "special marked privileged\n")
        self.crunch(config)
        self.assertEqual([self.has_arena("where"), self.has_arena("marked")], [True, False])
        pages = {self.call("./box", "where").stdout[:-3] for _ in range(20)}
        self.assertGreater(len(pages), 18)
        for misuse in ("overrun", "zeros", "twice", "link", "inside"):
            for size in (20, 24, 1000, 20000):
                self.call("./box", "misuse", misuse, size, status=-signal.SIGABRT)
        self.call("./box", "misuse", "none", 20)
        for seed in range(20):
            self.call("./box", "churn", seed)
        with_arena = self.call("./box", "empty").stdout
        self.crunch(config + "arena off\n")
        self.assertFalse(self.has_arena("where"))
        self.assertEqual(self.call("./box", "empty").stdout, with_arena)

    def test_musl(self):
        self.check("musl")
        self.crunch("libc musl\nsrcdirs src\nprogs where\n")
        self.assertTrue(self.has_arena("where", "prlimit", "--data=32768"))

    def test_glibc(self):
        self.check("default")

    def test_not_for_a_program_that_inspects_the_heap(self):
        self.write("src/probe.c", "#define EXTRA mallinfo2()\n" + WHERE)
        self.crunch("srcdirs src\nprogs probe\n")
        self.assertFalse(self.has_arena("probe"))


main()
