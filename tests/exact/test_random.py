"""Random programs print the same crunched as linked alone, and get the members in the linker's map.

    test_random.py [COUNT [FIRST_SEED]]
"""
import re
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from generate import generate
from toolchains import TOOLCHAINS, call, crunch, link_alone, outcome

# gcc with musl is by far the quickest to link, so it gets the most seeds.
ROTATION = ["musl", "musl", "musl-gcc-lld", "glibc", "musl", "musl", "musl-gcc-lld", "clang-lld"]
MEMBER = re.compile(r"[^/\s]+\.a\([^)]+\)")


def members_in_map(toolchain, text):
    """GNU ld lists members in the order pulled. lld's map shows only those with contents."""
    if "lld" in toolchain.traits:
        return set(MEMBER.findall(text))
    listing = re.split(r"^(?:Merging|Allocating common|Discarded input|Memory Conf)", text, flags=re.M)[0]
    return [MEMBER.search(line)[0] for line in listing.splitlines()
            if not line[:1].isspace() and MEMBER.search(line)]


def check(seed, work, shared_work):
    """Returns how many programs were compared."""
    name = ROTATION[seed % len(ROTATION)]
    toolchain, world = TOOLCHAINS[name], generate(seed)
    for stem, text in world.sources.items():
        (work / f"{stem}.c").write_text(text)
    call(*toolchain.driver, "-w", "-c", *world.cflags, *(f"{stem}.c" for stem in world.sources), cwd=work)
    for library, stems in world.libraries.items():
        call("ar", "rcs", "--target=elf64-x86-64", f"lib{library}.a", *(f"{stem}.o" for stem in stems), cwd=work)

    programs = {}
    for program, (stems, libraries) in world.programs.items():
        line = ([f"{stem}.o" for stem in stems], libraries)
        try:
            link_alone(toolchain, work, program, line[0] + line[1])
            programs[program] = line
        except AssertionError:
            try:
                crunch(toolchain, work, {program: line}, "--work", shared_work / name)
            except AssertionError as error:
                assert "is defined twice" in str(error), error
            else:
                raise AssertionError(f"{program} does not link alone, but was crunched")
    if not programs:
        return 0

    dump = crunch(toolchain, work, programs, "--work", shared_work / name, "--dump", "resolve")
    for program, listing in zip(programs, re.split(r"^program ", dump, flags=re.M)[1:], strict=True):
        want, got = (outcome(toolchain, work / kind / program) for kind in ("alone", "links"))
        assert want[0] >= 0 and b"main\n" in want[1], f"{program} is a bad test: {want}"
        assert got == want, f"{program}: alone {want}, crunched {got}"
        mapped = members_in_map(toolchain, (work / "alone" / f"{program}.map").read_text())
        ours = MEMBER.findall(listing)
        assert mapped and (mapped <= set(ours) if "lld" in toolchain.traits else mapped == ours), \
            f"{program}: the linker pulled {mapped}, and we {ours}"
    return len(programs)


def main(count=48, first=0):
    compared = failed = 0
    with tempfile.TemporaryDirectory() as shared_work:
        for seed in range(first, first + count):
            with tempfile.TemporaryDirectory() as work:
                try:
                    compared += check(seed, Path(work), Path(shared_work))
                except AssertionError as error:
                    failed += 1
                    print(f"seed {seed}: {error}", flush=True)
    print(f"{compared} programs compared\n{count - failed} passed, {failed} failed")
    return failed > 0 or compared < count


sys.exit(main(*map(int, sys.argv[1:])))
