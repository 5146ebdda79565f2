"""The rows. Each makes what it needs, measures it, and yields its figures."""
import csv
import random
import re
import shlex
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import by_hand
from workbench import BIN, INPUTS, ROOT, Rescue, Result, Row, Workbench, run, script_function, update

MIX = ("--mix", "--no-main")
SUMMARY = "commands.summary"
FULL_CONFIG = ROOT / "examples/rescue-full.conf"


@dataclass
class Figure:
    what: str
    value: str
    target: str = ""
    met: bool | None = None


Figures = Iterator[Figure]
ROWS: dict[str, Callable[[Workbench], Figures]] = {}


def row(function: Callable[[Workbench], Figures]) -> Callable[[Workbench], Figures]:
    ROWS[function.__name__.replace("_", "-")] = function
    return function


def at_most(what: str, value: float, limit: float, more: str = "") -> Figure:
    return Figure(what, f"{value:.3f}x{more}", f"at most {limit:.3g}x", value <= limit)


def at_least(what: str, value: float, limit: float, more: str = "") -> Figure:
    return Figure(what, f"{value:.2f}x{more}", f"at least {limit:g}x", value >= limit)


def interval(cells: Row) -> str:
    return f" ({cells['low']:.3f} to {cells['high']:.3f})" if cells["low"] else ""


def every_build(what: str, result: Result) -> Figures:
    """Builds that lack some of the commands are compared on those that they have."""
    rows = result.rows(SUMMARY)
    for cells in rows:
        some = "" if cells["commands"] == rows[0]["commands"] else f", {cells['commands']} commands"
        yield Figure(f"{what}: {cells['build']}{some}",
                     f"{cells['us']:.1f} us, {cells['faults']:.1f} faults, "
                     f"{cells['ratio']:.3f}x static")


def worst(what: str, rows: list[Row], limit: float) -> Figure:
    cells = max(rows, key=lambda cells: float(cells["ratio"]))
    return at_most(what, cells["ratio"], limit, f" (`{cells['command']}`)")


def classic_with_literals(bench: Workbench) -> Path:
    """Relinks the objects of crunchbench's classic build."""
    sizes_of(bench, "classic", bench.full, "classic", "--mix")
    names = [line.split(": ")[0] for line in bench.full.build("--dump", "capture").splitlines()]
    return by_hand.link(names, [bench.full.work / f"bench/hidden/{number}.o"
                                for number in range(len(names))],
                        bench.folder / "classic-literals/crunch")


@row
def mix(bench: Workbench) -> Figures:
    """the full rescue on tmpfs, with and without a huge page, the arena and a profile, beside the peers"""
    result = bench.measure("mix", "time", bench.full, *MIX, "--seconds", 30, *bench.peers,
                           f"--peer=profiled={bench.profiled}",
                           f"--peer=classic-literals={classic_with_literals(bench)}")
    for build, what, limit in (("huge-page", "huge page", 0.70), ("crunched", "no huge page", 0.86),
                               ("profiled", "profile and no huge page", 0.86),
                               ("no-arena", "arena off and no huge page", 1.05)):
        cells = result.row(SUMMARY, build=build)
        yield at_most(f"Full rescue, exec mix, {what}, over static", cells["ratio"], limit,
                      interval(cells))
    yield worst("Its worst command, no huge page", result.rows("commands.times"), 1.10)
    yield worst("Its worst command, huge page",
                [{**cells, "ratio": cells["huge-page"] / cells["static"]}
                 for cells in result.rows("commands.times")], 0.90)
    for classic, table in (("classic-literals", "BSD's"), ("classic", "a packed")):
        for build, what in (("crunched", "no profile"), ("profiled", "profile")):
            yield at_least(f"Classic crunch with {table} name table over ours, {what}",
                           result.row(SUMMARY, build=classic)["us"] /
                           result.row(SUMMARY, build=build)["us"], 2.2)
    yield from every_build("Full, tmpfs", result)


@row
def bundled(bench: Workbench) -> Figures:
    """the bundled rescue on tmpfs, beside the peers"""
    result = bench.measure("bundled", "time", bench.bundled, *MIX, "--seconds", 20, *bench.peers)
    ours, theirs = (result.row(SUMMARY, build=build)["above floor"]
                    for build in ("crunched", "busybox"))
    yield at_most("Bundled rescue, time above the floor, over static musl BusyBox's",
                  ours / theirs, 1 / 3, f" ({ours:.1f} and {theirs:.1f} us)")
    yield from every_build("Bundled, tmpfs", result)


def both_rescues(bench: Workbench) -> list[tuple[str, Rescue]]:
    return [("Full", bench.full), ("Bundled", bench.bundled)]


@row
def disk(bench: Workbench) -> Figures:
    """both rescues from the page cache of the disk that holds the build folder"""
    for name, rescue in both_rescues(bench):
        yield from every_build(f"{name}, disk", bench.measure(
            f"disk-{name.lower()}", "time", rescue, *MIX, "--seconds", 12, "--dir", bench.folder,
            *bench.peers))


@row
def cold(bench: Workbench) -> Figures:
    """both rescues with their files evicted from the page cache"""
    for name, rescue in both_rescues(bench):
        result = bench.measure(f"cold-{name.lower()}", "cold", rescue, "--mix", "--seconds", 10,
                               "--dir", bench.folder, *bench.peers)
        for cells in result.rows("cold"):
            yield Figure(f"{name}, cold, {cells['sequence']}: {cells['build']}",
                         f"{cells['us']:.0f} us, {cells['bytes read']:,.0f} bytes read, "
                         f"{cells['major faults']:.0f} major faults, {cells['ratio']:.2f}x static")


@row
def scripts(bench: Workbench) -> Figures:
    """file chores and dash's configure script, beside a BusyBox whose shell skips the exec"""
    common = ("--builds", "crunched,huge-page,static", "--counters", "none", "--peer=debian=/usr/bin",
              f"--peer=standalone={script_function('peer_busybox_standalone')}")
    scratch = tempfile.TemporaryDirectory(dir="/dev/shm")
    for name, options in (
            ("chores", ("-n", 40, "--in", scratch.name, INPUTS / "chores.sh")),
            ("configure", ("-n", 6, "-w", 0, "--preset", "configure",
                           "--source", script_function("debian_source", "dash")))):
        rows = bench.measure(name, "workload", bench.full, *common, *options).rows("workload")
        times = {cells["build"]: cells["real ms"] for cells in rows}
        for build, time in times.items():
            yield Figure(f"Script, {name}: {build}", f"{time:.1f} ms, {time / times['standalone']:.3f}x "
                         f"standalone BusyBox, {time / times['debian']:.3f}x Debian")


def section_of(package: str) -> str:
    """A package's paragraph of the full rescue's config, less its package line."""
    text = FULL_CONFIG.read_text()
    return text[text.index(f"\npackage {package}"):].split("\n\n")[0].split("\n", 2)[2] + "\n"


def package_line(package: str, *more: str) -> str:
    arguments = next(words[2:] for words in map(str.split, FULL_CONFIG.read_text().splitlines())
                     if words[:2] == ["package", package])
    return " ".join(["package", f'"{script_function("debian_source", package)}"', *arguments,
                     *more]) + "\n"


@row
def glibc(bench: Workbench) -> Figures:
    """dash, coreutils, sed and grep on glibc"""
    # Without the system libraries that happen to be installed, which musl-gcc never sees.
    plain = ("--without-selinux", "--disable-acl")
    packages = (package_line("dash") + package_line("grep") + package_line("sed", *plain) +
                package_line("coreutils", *plain, "--disable-xattr", "--disable-libcap",
                             "--without-libgmp", "--without-openssl"))
    rescue = bench.own("glibc", f"cc gcc\n{packages}progs sed grep\n{section_of('dash')}"
                       f"{section_of('coreutils')}")
    result = bench.measure("glibc", "time", rescue, *MIX, "--seconds", 15, "--builds",
                           "crunched,no-arena,classic,static,dynamic")
    cells = result.row(SUMMARY, build="crunched")
    yield at_most("glibc crunch, exec mix, over static glibc", cells["ratio"], 1, interval(cells))
    yield from every_build("glibc, tmpfs", result)


@row
def dirty(bench: Workbench) -> Figures:
    """private dirty pages for each process, and the memory of all programs at once"""
    result = bench.measure("dirty", "memory", bench.full, *MIX, "-n", 100, *bench.peers)
    ours, theirs = (result.row("commands.memory", build=build)["dirty pages"]
                    for build in ("crunched", "static"))
    yield at_most("Private dirty pages, exec mix, over static", ours / theirs, 1,
                  f" ({ours:.1f} and {theirs:.1f})")
    for cells in result.rows("commands.dirty"):
        yield Figure(f"Dirty pages of `{cells['command']}`", ", ".join(
            f"{build} {pages:.1f}" for build, pages in cells.items() if build != "command"))
    for cells in bench.measure("resident", "memory", bench.full, "--mix", "-n", 1,
                               "--builds", "crunched,classic,static,dynamic").rows("main.resident"):
        yield Figure(f"{cells['processes']} programs resident at once: {cells['build']}",
                     f"{cells['total KiB']:,.0f} KiB")


def filler(number: int) -> str:
    """A program with code, constants, data and bss of its own, and some use of libc."""
    chance = random.Random(number)
    steps = "".join(f"\tif (argc > {step})\n"
                    f'\t\tcounts[argc % 64] += printf("%s {number} {step}\\n",'
                    f" argv[{step}]) * {chance.randrange(1 << 30)};\n" for step in range(1, 24))
    seeds = ", ".join(str(chance.randrange(1 << 30)) for _ in range(32))
    return ("int printf(const char *, ...);\n"
            f"int counts[64] = {{ {seeds} }};\nchar buffer[{chance.randrange(1, 16384)}];\n"
            f"int main(int argc, char **argv)\n{{\n{steps}"
            "\treturn buffer[counts[1] % sizeof(buffer)]++;\n}\n")


@row
def scale(bench: Workbench) -> Figures:
    """true among 1,500 programs, and among 15"""
    def crunch(count: int) -> Rescue:
        names = [f"tool{number}" for number in range(1, count)]
        names.insert(count // 2, "true")
        return bench.own(f"scale-{count}", f'libc musl\nsrcdirs "{sources}"\nbench true\n' +
                         "".join(f"progs {name}\n" for name in names))

    sources = bench.folder / "scale-sources"
    update(sources / "true.c", "int main(void)\n{\n\treturn 0;\n}\n")
    for number in range(1, 1500):
        update(sources / f"tool{number}.c", filler(number))
    small, large = crunch(15), crunch(1500)
    large.build()
    cells = bench.measure("scale", "time", small, "--no-main", "--builds", "crunched", "-n", 10000,
                          f"--peer=large={large.binary}").row(SUMMARY, build="large")
    yield at_most("`true` among 1,500 programs over `true` among 15", cells["ratio"], 1.10,
                  interval(cells))


def sizes_of(bench: Workbench, name: str, rescue: Rescue, builds: str,
             *options: str) -> dict[str, int]:
    result = bench.measure(name, "time", rescue, "--no-main", "--builds", builds, "-n", 1, *options)
    return {cells["build"]: cells["bytes"] for cells in result.rows("sizes")}


@row
def size(bench: Workbench) -> Figures:
    """the full rescue's bytes beside classic, shared by hand, separate, and the peers"""
    sizes = sizes_of(bench, "size", bench.full, "crunched,classic,static,dynamic", "--mix",
                     *bench.peers)
    ours = sizes["crunched"]
    yield Figure("Full rescue, bytes", f"{ours:,}", "at most 3,800,000", ours <= 3_800_000)
    yield at_most("Its size over a classic crunch's", ours / sizes["classic"], 0.5)
    sizes["shared by hand"] = by_hand.build(bench.full, bench.folder / "by-hand").stat().st_size
    sizes["profiled"] = bench.profiled.stat().st_size
    for build, count in sizes.items():
        yield Figure(f"Full, bytes: {build}", f"{count:,}")


@row
def coreutils(bench: Workbench) -> Figures:
    """coreutils alone, beside its own --enable-single-binary"""
    named = re.search(r"(?m)^links (.*/coreutils)$", bench.full.config.read_text())
    record = Path(named[1]) if named else bench.full.work / "packages/coreutils/links"
    alone = bench.own("coreutils", f'libc musl\nlinks "{record}"\n' +
                      section_of("coreutils").replace("from coreutils:", f"from {record.name}:"))
    single = bench.own("single-binary", "libc musl\n" + package_line(
        "coreutils", "--enable-single-binary", "--enable-no-install-program=stdbuf")
        + "progs coreutils\nbench coreutils --coreutils-prog=true\n")
    theirs = sizes_of(bench, "single-binary", single, "static")["static"]
    ours = sizes_of(bench, "coreutils", alone, "crunched", "--mix")["crunched"]
    yield at_most("coreutils alone over its --enable-single-binary", ours / theirs, 0.9,
                  f" ({ours:,} and {theirs:,} bytes)")


@row
def build_time(bench: Workbench) -> Figures:
    """crunching the full rescue from built objects, and rebuilding it unchanged"""
    for jobs, what in (((), "all processors"), (("-j", 1), "one job")):
        classic, crunch, no_op = (cells["median ms"] for cells in bench.measure(
            f"build-time{len(jobs) or ''}", "build-time", bench.full, *jobs).rows("build-time"))
        yield at_least(f"ld -r, objcopy and link over crunching, {what}", classic / crunch, 2,
                       f" ({classic:.0f} and {crunch:.0f} ms)")
        yield at_least(f"Crunching over a no-op rebuild, {what}", crunch / no_op, 10,
                       f" ({crunch:.0f} and {no_op:.0f} ms)")
        if bench.rehearsing:
            return


@row
def breadth(bench: Workbench) -> Figures:
    """every program of the full rescue beside its separate static build"""
    options = []
    for line in (INPUTS / "breadth.txt").read_text().splitlines():
        if match := re.fullmatch(r"(?:(\d+) )?([^#].*)", line):
            options += [f"--bench={match[2]}", f"--status={match[2].split()[0]}={match[1] or 0}"]
    result = bench.measure("breadth", "time", bench.full, *options, "--builds", "crunched,static",
                           "-n", 400, "--timeout", 10)
    for group, what in (("commands", "run harmlessly"), ("main", "timed up to main")):
        rows = sorted(result.rows(f"{group}.times"), key=lambda cells: -float(cells["ratio"]))
        ratios = [cells["ratio"] for cells in rows]
        yield Figure(f"Breadth: {len(rows)} programs {what}, over static",
                     f"{geometric_mean(ratios):.3f}x; {sum(ratio > 1 for ratio in ratios)} above 1")
        yield Figure("The worst of them", ", ".join(
            f"`{shlex.split(cells['command'])[0]}` {cells['ratio']:.3f}x" for cells in rows[:8]))


def large_text(bench: Workbench) -> Path:
    path = bench.folder / "data/large"
    if not path.exists():
        chance = random.Random(1)
        words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 10)))
                 for _ in range(50_000)]
        update(path, "".join(" ".join(chance.choices(words, k=6)) + "\n" for _ in range(300_000)))
    return path


@row
def long(bench: Workbench) -> Figures:
    """sort, gzip and awk on a 12 MB file, and threads that allocate, with peak memory"""
    commands = ("sort large", "gzip -c large",
                "awk '{ for (i = 1; i <= NF; i++) n[$i]++ } END { for (w in n) print n[w] }' large")
    threads = bench.own("threads", f'libc musl\ninclude "{ROOT}/progs/progs.conf"\n'
                        f'srcdirs "{INPUTS}"\nprogs churn\n')
    common = ("--no-main", "--builds", "crunched,static", "-n", 30, "--counters", "none")
    data = large_text(bench).parent
    for result in (bench.measure("long", "time", bench.full, *common, "--in", data,
                                 *(f"--bench={command}" for command in commands)),
                   bench.measure("threads", "time", threads, *common, "--bench=churn", "--cpu=none")):
        for cells in result.rows("commands.times"):
            ours, theirs = (result.row("commands.details", command=cells["command"], build=build)
                            for build in ("crunched", "static"))
            yield at_most(f"Long-running {cells['command'].split()[0]}, over static", cells["ratio"],
                          1.02, f"{interval(cells)}; {ours['us'] / 1000:.0f} ms; peak "
                          f"{ours['peak KiB']:,.0f} and {theirs['peak KiB']:,.0f} KiB")


@row
def calibration(bench: Workbench) -> Figures:
    """how often a command compared with itself is called different"""
    trials = 1 if bench.rehearsing else 1000
    command = shlex.join([str(bench.bundled.binary), "true"])
    false = sum(cells["table"] == "ratios" and cells["verdict"] != "no difference shown"
                for _ in range(trials) for cells in csv.DictReader(run(
                    BIN / "crunchbench", "compare", "-q", "-n", 100, "-w", 5, "--counters", "none",
                    "--csv", "-", command, command).splitlines()))
    yield Figure("False verdicts in A/A runs at 95% confidence", f"{false} of {trials}",
                 "37 to 64, as chance gives", 37 <= false <= 64)


@row
def page_map(bench: Workbench) -> Figures:
    """remakes docs/page-map.svg"""
    picture = bench.folder / "rehearsal.svg" if bench.rehearsing else ROOT / "docs/page-map.svg"
    result = bench.measure("page-map", "locality", bench.full, *MIX, "--only", "true,cat,ls,grep,sh",
                           "--svg", picture)
    for cells in result.rows("locality"):
        yield Figure(f"64 KiB windows touched by `{cells['command']}`: {cells['build']}",
                     str(cells["windows"]))
