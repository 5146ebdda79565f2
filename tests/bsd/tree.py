"""Small source trees for the tests of the BSD command line."""
from harness import CRUNCHGEN, Case

BSD_MAKEFILE = "PROG= {name}\nSRCS= main.c word.c\nMAN=\n{more}\n.include <bsd.prog.mk>\n"
GNU_MAKEFILE = "OBJS = $(patsubst %.c,%.o,main.c word.c)\n{more}\n{name}: $(OBJS)\n\tfalse\n"
MAIN = '#include <stdio.h>\nconst char *word(void);\nint main(void) { return puts(word()) < 0; }\n'
WORD = """#include "word.h"
#define TEXT(x) #x
#define QUOTED(x) TEXT(x)
const char *word(void) { return QUOTED(WORD); }
"""


class TreeCase(Case):
    def program(self, name, makefile=BSD_MAKEFILE, more="", under="src", file="Makefile"):
        """A program that prints the macro WORD, which is its name unless a flag sets it."""
        folder = f"{under}/{name}"
        self.write(f"{folder}/main.c", MAIN)
        self.write(f"{folder}/word.c", WORD)
        self.write(f"{folder}/word.h", f"#ifndef WORD\n#define WORD {name}\n#endif\n")
        if makefile:
            self.write(f"{folder}/{file}", makefile.format(name=name, more=more))

    def generate(self, config, *flags, **more):
        self.write("box.conf", config)
        return self.call(CRUNCHGEN, *flags, "box.conf", **more)

    def make(self, *words, make="make", **more):
        return self.call(make, "-f", "box.mk", *words, **more)

    def says(self, *names, binary="./box"):
        return [self.call(binary, name).stdout.strip() for name in names]

    def files(self, folder="."):
        return sorted(str(path.relative_to(self.dir)) for path in (self.dir / folder).rglob("*"))
