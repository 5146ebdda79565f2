"""After each of a random series of changes, a rebuild equals a clean build.

    test_changes.py [STEPS [SEED]]

The same program is built from plain sources, by its makefile and as a package. Each change toggles
one thing, and is checked to have changed the binary.
"""
import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from harness import CRUNCHGEN
from toolchains import call

SOURCE = r"""#include "first.h"
#include <stdio.h>
#include <sys/param.h>
#include <outside.h>
#if __has_include("optional.h")
#include "optional.h"
#endif
#define TEXT(x) #x
#define SHOW(x) TEXT(x) " "
__asm__(".section .rodata.blob; blob: .incbin \"blob\"; .byte 0; .previous");
extern const char blob[];
int q(void);
int main(void) {
    return printf("%s %d %d " SHOW(NBBY) SHOW(OUTSIDE) SHOW(OPTIONAL) SHOW(FIRST) SHOW(RESPONSE) SHOW(SPECS)
                  SHOW(WRAPPED) SHOW(EXTRA) SHOW(PROBED), blob, q(), __GNUC__) < 0;
}
"""
CONFIG = """cc ./wrapper
libc musl
cflags -MMD -w -Icompat -isystem outside @flags -specs=specs -Wa,-I{top}/outside
srcdirs src
package pkg
progs plain made packaged
libs -Lnear -Lfar -lq
"""


class Project:
    def __init__(self, top):
        self.top = top
        for path in ("src/plain.c", "src/made/made.c", "pkg/packaged.c"):
            self.write(path, SOURCE)
        self.write("src/made/Makefile", "OBJS = made.o\nmade.o: made.c\n\t$(CC) $(EXTRA_FLAGS) -c made.c\n")
        self.write("pkg/Makefile", f"packaged: packaged.o\n\t$(CC) -o $@ $< -L{top}/near -L{top}/far -lq\n"
                   "packaged.o: packaged.c\n\t$(CC) $(EXTRA_FLAGS) `cat probed` -c $<\n")
        self.write("pkg/configure", f"#!/bin/sh\nif [ -e {top}/feature ]; then echo -DPROBED; fi >probed\n", 0o755)
        self.write("wrapper", '#!/bin/sh\nexec inner-gcc -DWRAPPED=${WRAPPED:-0} "$@"\n', 0o755)
        self.write("box.conf", CONFIG.format(top=top))
        self.write("outside/first.h", "#define FIRST 0\n")
        for folder, gcc in (("new", "gcc"), ("old", "gcc-12")):
            self.write(f"{folder}/inner-gcc", f'#!/bin/sh\nexec {gcc} "$@"\n', 0o755)
        (top / "near").mkdir()
        (top / "compat").mkdir()
        self.search = os.environ["PATH"]
        self.library("far", 1)
        self.changes = {name: getattr(self, name) for name in dir(self) if name.startswith("change_")}
        for change in self.changes.values():
            change(False)

    def write(self, name, text, mode=0o644):
        """Keeps the file's time, as unpacking an archive might."""
        path = self.top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)
        os.utime(path, (1e9, 1e9))

    def exists(self, on, name, text, mode=0o644):
        if on:
            self.write(name, text, mode)
        else:
            (self.top / name).unlink(missing_ok=True)

    def library(self, folder, value):
        self.write(f"{folder}/q.c", f"int q(void) {{ return {value}; }}")
        call("sh", "-c", "gcc-12 -c q.c && ar rc libq.a q.o", cwd=self.top / folder)

    def change_system_header(self, on):
        self.write("outside/outside.h", f"#define OUTSIDE {on:d}\n")

    def change_header_that_hides_libcs(self, on):
        self.exists(on, "compat/sys/param.h", "#define NBBY 2\n")

    def change_header_that_is_probed(self, on):
        self.exists(on, "outside/optional.h", "#define OPTIONAL 1\n")

    def change_header_beside_the_source(self, on):
        for folder in ("src", "src/made", "pkg"):
            self.exists(on, f"{folder}/outside.h", "#error only for quotes\n")
            self.exists(on, f"{folder}/first.h", "#define FIRST 1\n")

    def change_assembler_input(self, on):
        self.write("outside/blob", f"blob {on:d}")

    def change_response_file(self, on):
        self.write("flags", f"-DRESPONSE={on:d}\n")

    def change_specs(self, on):
        self.write("specs", f"*cc1_options:\n+ -DSPECS={on:d}\n\n")

    def change_compiler_behind_the_wrapper(self, on):
        os.environ["PATH"] = f"{self.top}/{'old' if on else 'new'}:{self.search}"

    def change_variable_of_the_wrapper(self, on):
        os.environ["WRAPPED"] = f"{on:d}"

    def change_variable_of_the_makefiles(self, on):
        os.environ["EXTRA_FLAGS"] = f"-DEXTRA={on:d}"

    def change_what_configure_finds(self, on):
        self.exists(on, "feature", "")

    def change_library_that_hides_another(self, on):
        self.exists(False, "near/libq.a", "")
        if on:
            self.library("near", 2)

    def build(self, work):
        call(CRUNCHGEN, "build", "--work", work, "box.conf", cwd=self.top)
        return (self.top / "box").read_bytes()


def main(steps=12, seed=0):
    rng, failed, state, order = random.Random(seed), 0, {}, []
    with tempfile.TemporaryDirectory() as top:
        project = Project(Path(top).resolve())
        before = project.build("kept")
        for _ in range(steps):
            order = order or rng.sample(sorted(project.changes), len(project.changes))
            name = order.pop()
            state[name] = not state.get(name)
            project.changes[name](state[name])
            again, clean = project.build("kept"), project.build("clean")
            shutil.rmtree(project.top / "clean")
            if again != clean or clean == before:
                failed += 1
                print(f"{name}: {'the rebuild is stale' if again != clean else 'it changes nothing'}", flush=True)
            before = clean
    print(f"{steps - failed} passed, {failed} failed")
    return failed > 0


sys.exit(main(*map(int, sys.argv[1:])))
