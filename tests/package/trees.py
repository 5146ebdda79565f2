"""Small source trees, and what the package tests share."""
import hashlib
import os

from harness import Case

HELLO = """#include <stdio.h>
#include "greet.h"
int main(void) { printf("%s %s\\n", greet(), WHOM); return 0; }
"""
SOURCES = {
    "hello.c": HELLO,
    "greet.h": 'const char *greet(void);\n#ifndef WHOM\n#define WHOM "world"\n#endif\n',
    "greet.c": 'const char *greet(void) { return "hello"; }\n',
}
# It hard-codes the compiler and its flags, and knows nothing of headers.
MAKEFILE = """CFLAGS = -O2
all: hello
hello: hello.o libgreet.a
\tgcc -o hello hello.o -L. -lgreet
libgreet.a: greet.o
\tar rcs $@ greet.o
%.o: %.c
\tgcc $(CFLAGS) -c $<
"""


def says(text):
    return f'#include <stdio.h>\nint main(void) {{ puts("{text}"); return 0; }}\n'


class PackageCase(Case):
    def tree(self, folder, files):
        for name, text in files.items():
            self.write(f"{folder}/{name}", text)

    def plain(self, folder="pkg", **more):
        self.tree(folder, {**SOURCES, "Makefile": MAKEFILE, **more})

    def script(self, name, text):
        path = self.write(name, "#!/bin/sh\n" + text)
        path.chmod(0o755)
        return path

    def output(self, *argv, name="box"):
        return self.call(self.dir / name, *argv).stdout

    def snapshot(self, folder):
        return {path: (path.lstat().st_mtime_ns,
                       path.is_file() and hashlib.sha256(path.read_bytes()).digest())
                for path in [self.dir / folder, *(self.dir / folder).rglob("*")]}

    def counting_compiler(self):
        """A compiler that logs its calls; self.compiled() gives the sources since last asked."""
        log = self.dir / "compiler.log"
        log.touch()
        return self.script("tools/count-gcc", f'echo "$*" >>"{log}"\nexec gcc "$@"\n')

    def compiled(self):
        log = self.dir / "compiler.log"
        words = log.read_text().split()
        log.write_text("")
        return sorted(os.path.basename(word) for word in words
                      if word.endswith(".c") and "/runtime/" not in word
                      and "conftest" not in word)
