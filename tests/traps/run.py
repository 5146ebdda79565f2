"""Compares crunched programs with the same objects linked alone.

    run.py TOOLCHAIN [CASE...]

A case is a folder of programs (PROG/*.c, *.cc, *.S), libraries (libNAME/*) and a file `case`:
    prog NAME [ARG...]   a program, and its libraries and link flags in order
    status NAME N        its exit status, or minus its signal, if that is not 0
    cflags FLAG...       for compiling and linking
    only TRAIT...        the toolchains that it builds with; see support/toolchains.py
    thin                 make thin archives
Other files of the folder are copied beside the archives. Output and status must match.
"""
import shutil
import sys
import tempfile
from pathlib import Path

from toolchains import TOOLCHAINS, call, crunch, link_alone, outcome

CASES = Path(__file__).resolve().parent / "cases"


def compile_folder(toolchain, flags, source, work):
    (work / "obj" / source.name).mkdir(parents=True)
    objects = []
    for path in sorted(source.iterdir()):
        objects.append(f"obj/{source.name}/{path.stem}.o")
        call(*toolchain.driver, *flags, "-w", "-c", path, "-o", objects[-1], cwd=work)
    return objects


def check(toolchain, case, work, shared_work):
    """Returns False if the case is not for this toolchain."""
    lines = [line.split() for line in (case / "case").read_text().splitlines()]
    flags = ["-O2"] + [word for key, *rest in lines if key == "cflags" for word in rest]
    needs = {word for key, *rest in lines if key == "only" for word in rest}
    if not needs <= toolchain.traits or ("-flto" in flags and {"gcc", "lld"} <= toolchain.traits):
        return False
    for path in case.iterdir():
        if path.is_file():
            shutil.copy(path, work)
        elif path.name.startswith("lib"):
            call(toolchain.ar, "rcsT" if ["thin"] in lines else "rcs", f"{path.name}.a",
                 *compile_folder(toolchain, flags, path, work), cwd=work)
    programs = {name: (compile_folder(toolchain, flags, case / name, work), ["-L.", *libraries])
                for name, *libraries in (rest for key, *rest in lines if key == "prog")}
    statuses = {rest[0]: int(rest[1]) for key, *rest in lines if key == "status"}
    crunch(toolchain, work, programs, "--work", shared_work, ldflags=flags)
    for name, (objects, libraries) in programs.items():
        want = outcome(toolchain, link_alone(toolchain, work, name, flags + objects + libraries))
        assert want[0] == statuses.get(name, 0), f"{name}: alone {want}, which the case does not expect"
        got = outcome(toolchain, work / "links" / name)
        assert got == want, f"{name}: alone {want}, crunched {got}"
    return True


def main():
    toolchain = TOOLCHAINS[sys.argv[1]]
    passed = failed = 0
    with tempfile.TemporaryDirectory() as shared_work:
        for case in [CASES / name for name in sys.argv[2:]] or sorted(CASES.iterdir()):
            with tempfile.TemporaryDirectory() as work:
                try:
                    passed += check(toolchain, case, Path(work), shared_work)
                except AssertionError as error:
                    failed += 1
                    print(f"{case.name}: {error}", flush=True)
    print(f"{passed} passed, {failed} failed")
    return failed or not passed


sys.exit(main())
