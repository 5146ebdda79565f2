"""Random programs print the same crunched as linked alone, and get the members in the linker's map.

    test_random.py [COUNT [FIRST_SEED]]
"""
import re
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from generate import generate
from toolchains import TOOLCHAINS, call, crunch_links, link_alone, outcome

MEMBER = re.compile(r"[^/\s]+\.a\([^)]+\)")


def members_in_map(toolchain, text):
    """GNU ld lists members in the order pulled. lld's map shows only those with contents."""
    if "lld" in toolchain.traits:
        return set(MEMBER.findall(text))
    listing = re.split(r"^(?:Merging|Allocating common|Discarded input|Memory Conf)", text, flags=re.M)[0]
    return [MEMBER.search(line)[0] for line in listing.splitlines()
            if not line[:1].isspace() and MEMBER.search(line)]


def build_objects(world, work):
    for stem, text in world.sources.items():
        (work / f"{stem}.c").write_text(text)
    # Every linker here knows what the oldest compiler makes.
    call("gcc-12", "-w", "-c", *world.cflags,
         *(f"{stem}.c" for stem in world.sources if stem not in world.programs), cwd=work)
    for name, program in world.programs.items():
        call(*TOOLCHAINS[program.toolchain].driver, "-w", "-c", *program.cflags, f"{name}.c", cwd=work)
    for library, stems in world.libraries.items():
        call("ar", "rcs", "--target=elf64-x86-64", f"lib{library}.a", *(f"{stem}.o" for stem in stems), cwd=work)


def check(seed, work, shared_work):
    """Returns how many programs were compared."""
    world, links = generate(seed), {}
    build_objects(world, work)
    for name, program in world.programs.items():
        toolchain = TOOLCHAINS[program.toolchain]
        line = (toolchain, [*program.cflags, *(f"{stem}.o" for stem in program.stems), *program.arguments])
        try:
            link_alone(toolchain, work, name, line[1])
            links[name] = line
        except AssertionError as alone:
            try:
                crunch_links(work, {name: line}, "--work", shared_work / program.toolchain)
            except AssertionError as error:
                assert re.search("is defined twice|link-time optimisation", str(error)), error
            else:
                raise AssertionError(f"{name} was crunched, but does not link alone: {alone}")
    if not links:
        return 0

    # The runtime is compiled once for each work folder.
    kept = shared_work / "+".join(sorted({world.programs[name].toolchain for name in links}))
    dump = crunch_links(work, links, "--work", kept, "--dump", "resolve")
    for name, listing in zip(links, re.split(r"^program ", dump, flags=re.M)[1:], strict=True):
        toolchain, arguments = links[name]
        want, got = (outcome(toolchain, work / kind / name) for kind in ("alone", "links"))
        assert want[0] >= 0 and b"main\n" in want[1], f"{name} is a bad test: {want}"
        assert got == want, f"{name}: alone {want}, crunched {got}"
        mapped = members_in_map(toolchain, (work / "alone" / f"{name}.map").read_text())
        ours = MEMBER.findall(listing)
        # With LTO, a linker also pulls members for references that optimising then removes.
        assert "-flto" in arguments or (mapped <= set(ours) if "lld" in toolchain.traits else mapped == ours), \
            f"{name}: the linker pulled {mapped}, and we {ours}"
    return len(links)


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
