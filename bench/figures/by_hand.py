"""
The size that an expert gets from the BSD tool: each package's libraries are shared among its
programs, but for the members that call back into a program, which stay private to it.
"""
import re
import shlex
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbench import ROOT, Rescue, run, update

Member = tuple[Path, str]


@dataclass
class Program:
    name: str
    objects: list[Path]
    members: list[Member]


@cache
def symbols(path: Path) -> dict[str, tuple[set[str], set[str]]]:
    """The defined and the undefined names of each member of an archive, or under "" of an object."""
    found: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for line in run("nm", "--quiet", "-gAP", path).splitlines():
        if match := re.match(r"(?:\[(.*)\])?: (\S+) (\S)", line[len(str(path)):]):
            found[match[1] or ""][match[3] in "Uwv"].add(match[2])
    return found


def read_program(line: str, scratch: Path) -> Program:
    """Links a line of the capture dump alone, and learns from the linker what it takes."""
    name, _, folder, _, *argv = shlex.split(line)
    program = Program(name[:-1], [], [])
    trace = run(*argv, "-static", "-Wl,-t,-t", "-o", scratch / "alone", folder=Path(folder))
    for entry in trace.splitlines():
        match = re.fullmatch(r"\((.*)\)(.*)", entry) or re.fullmatch(r"(.*)\((.*)\)", entry)
        path = (Path(folder) / (match[1] if match else entry)).resolve()
        if path.is_relative_to("/usr/lib") or re.fullmatch(r"crt\w+\.o|libgcc\w*\.a", path.name):
            continue
        if match:
            program.members.append((path, match[2]))
        elif path.suffix == ".o":
            program.objects.append(path)
    return program


def private_members(program: Program) -> list[Member]:
    own = {name for path in program.objects for name in symbols(path)[""][0]}
    private: list[Member] = []
    while more := [member for member in program.members if member not in private and
                   (own & symbols(member[0])[member[1]][1] or
                    "main" in symbols(member[0])[member[1]][0])]:
        private += more
        own.update(*(symbols(archive)[name][0] for archive, name in more))
    return private


def extract(member: Member, scratch: Path) -> Path:
    folder = scratch / "members" / member[0].relative_to("/")
    if not (folder / member[1]).exists():
        folder.mkdir(parents=True, exist_ok=True)
        run("ar", "x", member[0], member[1], folder=folder)
    return folder / member[1]


def combine(inputs: list[Path], mains: list[str], output: Path) -> Path:
    """One object of the inputs, in which only the mains stay global."""
    unique = [f"--unique=.{kind}.*" for kind in ("text", "rodata", "data", "bss")]
    run("ld", "-r", "-d", *unique, "-o", output, "--start-group", *inputs, "--end-group")
    run("objcopy", *(["--redefine-sym", f"main={mains[0]}"] if len(mains) == 1 else []),
        *(f"--keep-global-symbol={main}" for main in mains), output)
    return output


def build(rescue: Rescue, scratch: Path) -> Path:
    run("rm", "-rf", scratch)
    scratch.mkdir(parents=True)
    programs = [read_program(line, scratch)
                for line in rescue.build("--dump", "capture").splitlines()]
    packages: dict[str, list[int]] = defaultdict(list)
    for number, program in enumerate(programs):
        home = re.match(r".*/packages/[^/]+/", str(program.objects[0]))
        packages[home[0] if home else ""].append(number)

    pools: list[Path] = []
    for numbers in packages.values():
        hidden = [combine(programs[n].objects +
                          [extract(member, scratch) for member in private_members(programs[n])],
                          [f"crunched_main_{n}"], scratch / f"program-{n}.o") for n in numbers]
        archives = dict.fromkeys(archive for n in numbers for archive, _ in programs[n].members)
        pools.append(combine([*hidden, *archives], [f"crunched_main_{n}" for n in numbers],
                             scratch / f"pool-{len(pools)}.o"))
    return link([program.name for program in programs], pools, scratch / "by-hand")


def link(names: list[str], objects: list[Path], output: Path) -> Path:
    """A classic crunch on musl with BSD's own table. The Nth name runs crunched_main_N."""
    update(output.with_name("table"),
           "".join(f'NAME("{name}", {number})\n' for number, name in enumerate(names)))
    run("musl-gcc", "-Os", "-fno-pie", "-static", "-s", "-Wl,--gc-sections", "-DLITERAL_NAMES", "-I.",
        '-DTABLE="table"', ROOT / "bench/target/classic.c", *objects, "-o", output,
        folder=output.parent)
    return output
