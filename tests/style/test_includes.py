"""Includes under crunch/ point one way: from a stage to itself or an earlier one."""
import posixpath
import re
import unittest

from harness import SOURCE, main

STAGES = ("base elf manifest driver config toolchain package capture load resolve target reach share profile layout emit "
          "link report pipeline install image cli").split()
ABI_USERS = ("layout", "emit", "link", "report")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def fault(source, include):
    """Why the file at source, relative to crunch/, may not have that include, or None."""
    stage = source.split("/")[0]
    if include.startswith("."):
        include = posixpath.normpath(posixpath.join(posixpath.dirname(source), include))
    target = include.split("/")[0]
    if stage not in STAGES + ["runtime"]:
        return f"{stage}/ has no place in the order of stages"
    if include in ("libelf.h", "gelf.h") and stage != "elf":
        return "only elf/ touches libelf"
    if target in ("..", "bench", "progs"):
        return "it is outside the generator"
    if stage == "runtime":
        return "the runtime includes nothing of the generator" if target in STAGES else None
    if target == "runtime" and (stage not in ABI_USERS or include != "runtime/abi.h"):
        return f"of the runtime, {ABI_USERS} may include abi.h and no more"
    if target in STAGES and STAGES.index(target) > STAGES.index(stage):
        return f"{target}/ comes after {stage}/"
    return None


class Includes(unittest.TestCase):
    def test_the_tree(self):
        top = SOURCE / "crunch"
        includes = [(str(path.relative_to(top)), include) for path in sorted(top.rglob("*.[chS]"))
                    for include in INCLUDE.findall(path.read_text())]
        self.assertIn(("manifest/manifest.c", "manifest/manifest.h"), includes)
        faults = [f"{source}: {include}: {why}" for source, include in includes
                  if (why := fault(source, include))]
        self.assertFalse(faults, "\n".join(faults))

    def test_the_rule_catches_each_kind_of_fault(self):
        for source, include in [("base/a.c", "config/config.h"), ("load/a.c", "../link/link.h"),
                                ("runtime/a.c", "base/vec.h"), ("load/a.c", "runtime/abi.h"),
                                ("load/a.c", "gelf.h"), ("novel/a.c", "stdio.h")]:
            self.assertTrue(fault(source, include), (source, include))


if __name__ == "__main__":
    main()
