"""Public BSD configs, each crunched over a generated tree with one small program per name.

The configs are not part of the project. They are read from $CRUNCH_SHARED/bsd-confs, or from
../shared/bsd-confs, and the test is skipped without them.
"""
import os
import re
import sys
from pathlib import Path

from harness import CRUNCHGEN, SOURCE, Case, main

CONFIGS = Path(os.environ.get("CRUNCH_SHARED", SOURCE.parent / "shared")) / "bsd-confs"
TEMPLATE = "x" * 64
MAIN = f'#include <stdio.h>\nchar name[] = "{TEMPLATE}";\nint main(void) {{ return puts(name) < 0; }}\n'
BUILT_FROM_SOURCE = 2  # for each config; the rest have their objects ready, to save time


class PublicConfigs(Case):
    def check(self, path):
        # Only the absolute paths change, to lie in the scratch folder.
        text = re.sub(r"(\s|-L)/", rf"\1{self.dir}/", path.read_text(errors="replace"))
        self.write("box.conf", text)
        lines = [words for line in text.splitlines() if (words := line.split("#")[0].split())]

        def listed(*keywords):
            return [word for key, *words in lines if key in keywords for word in words]

        programs = list(dict.fromkeys(listed("progs")))
        special = {(words[1], words[2]): words[3:] for words in lines if words[0] == "special"}
        runs = {}
        for program in programs:
            links = [name for key, *words in lines if key == "ln" and words[0] == program
                     for name in words[1:]]
            for name in [program, *links]:
                runs.setdefault(name, program)

        for folder in listed("srcdirs"):
            (self.dir / folder).mkdir(parents=True, exist_ok=True)
        if not listed("srcdirs"):  # a fragment, meant to follow another config
            self.write("box.conf", text + "\nsrcdirs fragment\n")
        self.write("main.c", MAIN)
        self.write("empty.c", "")
        self.call("musl-gcc", "-c", "main.c", "empty.c")
        for index, program in enumerate(programs):
            root = (listed("srcdirs") or ["fragment"])[0]
            self.plant(program, root, special, index < BUILT_FROM_SOURCE)
        self.plant_libraries(listed("libs"), listed("libs_so"))

        self.assertEqual(set(self.call(CRUNCHGEN, "-l", "box.conf").stdout.split()), set(runs))
        self.call(CRUNCHGEN, "-fq", "-L", "stubs", "box.conf")
        self.call("make", "-j2", "-f", "box.mk", "CC=musl-gcc")
        for name, program in runs.items():
            done = self.call(name, executable=self.dir / "box",
                             env={"LD_LIBRARY_PATH": str(self.dir / "stubs")})
            self.assertEqual(done.stdout, program + "\n", name)

    def plant(self, program, root, special, from_source):
        def given(keyword, default):
            return special.get((program, keyword), [default])

        folder = given("srcdir", f"{root}/{program}")[0]
        objdir = given("objdir", folder)[0]
        objects = special.get((program, "objpaths")) or [
            f"{objdir}/{name}" for name in given("objs", "prog.o")]
        variable = given("objvar", "OBJS")[0]
        self.write(f"{folder}/Makefile", f"{variable} = prog.o\n")
        if from_source and objects == [f"{folder}/prog.o"] and variable == "OBJS":
            self.write(f"{folder}/Makefile", "PROG= prog\nMAN=\n.include <bsd.prog.mk>\n")
            self.write(f"{folder}/prog.c", MAIN.replace(TEMPLATE, program))
            return
        named = program.encode().ljust(len(TEMPLATE), b"\0")
        self.write(objects[0], (self.dir / "main.o").read_bytes().replace(TEMPLATE.encode(), named))
        for path in objects[1:]:
            self.plant_empty(path)

    def plant_empty(self, path):
        self.write(path, "!<arch>\n" if path.endswith(".a") else (self.dir / "empty.o").read_bytes())

    def plant_libraries(self, static, shared):
        self.write("stubs/README", "")
        self.call("musl-gcc", "-shared", "empty.c", "-o", "empty.so")
        for word in static:
            if word.startswith("-l") and word != "-lc":
                self.plant_empty(f"stubs/lib{word[2:]}.a")
            elif not word.startswith("-"):
                self.plant_empty(word)
        for word in shared:
            if word.startswith("-l") and word != "-lc":
                self.write(f"stubs/lib{word[2:]}.so", (self.dir / "empty.so").read_bytes())


for config in sorted(CONFIGS.glob("*.conf")):
    setattr(PublicConfigs, "test_" + config.stem.replace("-", "_"),
            lambda self, path=config: self.check(path))

if __name__ == "__main__":
    if not CONFIGS.is_dir():
        print(f"skipped: there is no {CONFIGS}")
        sys.exit(77)
    main()
