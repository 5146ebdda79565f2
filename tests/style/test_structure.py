"""The rules of docs/architecture.md that a program can check."""
import collections
import graphlib
import posixpath
import re
import subprocess
import unittest

from harness import BUILD, SOURCE, main

TOP = SOURCE / "crunch"
STAGES = """base elf build/driver config build/toolchain build build/package build/recorder build/capture
link/input link/resolve link/target link/bind link/reach link/share link/heat link/layout link/emit
inspect deploy/manifest deploy/install deploy/image cli""".split()
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def stage_of(path):
    """The place in STAGES of the folder that holds the file, or None."""
    folder = posixpath.dirname(path).replace("base/trace", "base")
    return STAGES.index(folder) if folder in STAGES else None


def fault(source, include):
    """Why the file at source, relative to crunch/, may not have that include, or None."""
    if include.startswith("."):
        include = posixpath.normpath(posixpath.join(posixpath.dirname(source), include))
    ours, theirs = stage_of(source), stage_of(include)
    if include.split("/")[0] in ("..", "bench", "progs"):
        return "it is outside the generator"
    if source.startswith("runtime/"):
        return None if theirs is None else "the runtime includes nothing of the generator"
    if ours is None:
        return "its folder has no place in the order of stages"
    if include in ("libelf.h", "gelf.h") and STAGES[ours] != "elf":
        return "only elf/ touches libelf"
    if include.startswith("runtime/") and (ours < STAGES.index("link/layout") or include != "runtime/abi.h"):
        return "of the runtime, the stages from layout on may include abi.h and no more"
    if theirs is not None and theirs > ours:
        return f"{STAGES[theirs]}/ comes after {STAGES[ours]}/"
    return None


def texts(*folders):
    return {str(path.relative_to(SOURCE)): path.read_text()
            for folder in folders for path in sorted(folder.rglob("*.[chS]"))}


class Structure(unittest.TestCase):
    def test_includes_point_to_earlier_stages(self):
        includes = [(name.removeprefix("crunch/"), include) for name, text in texts(TOP).items()
                    for include in INCLUDE.findall(text)]
        self.assertIn(("link/share/share.c", "link/share/share.h"), includes)
        faults = [f"{source}: {include}: {why}" for source, include in includes
                  if (why := fault(source, include))]
        self.assertFalse(faults, "\n".join(faults))

    def test_the_rule_for_includes_catches_each_kind_of_fault(self):
        for source, include in [("base/a.c", "config/config.h"), ("link/input/a.c", "../emit/emit.h"),
                                ("runtime/a.c", "base/vec.h"), ("link/input/a.c", "runtime/abi.h"),
                                ("link/input/a.c", "gelf.h"), ("link/novel/a.c", "stdio.h")]:
            self.assertTrue(fault(source, include), (source, include))

    def test_no_files_call_each_other_in_a_circle(self):
        """Each target's objects say which of its files use which."""
        compiled = 0
        for target in [*(BUILD / "crunch").rglob("*.dir"), *(BUILD / "bench").rglob("*.dir")]:
            sources = SOURCE / target.parents[1].relative_to(BUILD)
            objects = [str(path) for path in target.rglob("*.c.o")
                       if (sources / path.relative_to(target).with_suffix("")).exists()]
            listing = subprocess.check_output(["nm", "-gPA", *objects], text=True) if objects else ""
            symbols = re.findall(r"^(.*): (\S+) (\S)", listing, re.MULTILINE)
            definer = {name: file for file, name, kind in symbols if kind != "U"}
            uses = graphlib.TopologicalSorter()
            for file, name, kind in symbols:
                if kind == "U" and name in definer:
                    uses.add(file, definer[name])
            uses.prepare()
            compiled += len(objects)
        self.assertGreater(compiled, 100)

    def test_each_struct_has_one_definition(self):
        homes = collections.defaultdict(list)
        for name, text in texts(TOP, SOURCE / "bench").items():
            for tag in re.findall(r"\bstruct (\w+) \{", text):
                homes[tag].append(name)
        self.assertEqual(homes["unit"], ["crunch/link/share/share.h"])
        self.assertEqual({tag: files for tag, files in homes.items() if len(files) > 1}, {})

    def test_only_the_tables_of_machines_name_one(self):
        naming = [name for name, text in texts(TOP).items()
                  if re.search(r"\bEM_[A-Z]|\bR_(X86|AARCH|ARM|RISCV)|__(x86_64|aarch64|arm|riscv)", text)]
        self.assertEqual(naming, ["crunch/elf/machine.c", "crunch/runtime/machine.S", "crunch/runtime/system.h"])

    def test_unit_tests_mirror_the_source(self):
        for test in (SOURCE / "tests/unit").rglob("test_*.c"):
            folder = test.parent.relative_to(SOURCE / "tests/unit")
            self.assertTrue((TOP / folder).is_dir() or (SOURCE / folder).is_dir(), test)


if __name__ == "__main__":
    main()
