"""Builds what the chosen rows need, then times them, and prints their figures as Markdown."""
import argparse
import json
import subprocess
import sys
from pathlib import Path

from rows import ROWS, Figure
from workbench import BIN, ROOT, Workbench, run

# Run only by name, because it writes into the checkout.
NOT_BY_DEFAULT = ["page-map"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/figures", description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        epilog="rows:\n" + "\n".join(f"  {name:13}{row.__doc__}" for name, row in ROWS.items()))
    parser.add_argument("rows", nargs="*", metavar="ROW", help="by default all but page-map")
    parser.add_argument("--build", action="store_true", help="only build, and time nothing")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/figures",
                        help="for builds and results; it should be on a disk")
    parser.add_argument("--full", type=Path, metavar="CONF",
                        help="the full rescue's config with 'links .../PACKAGE' lines for packages "
                        "that are built already; by default scripts/rescue --full builds them")
    arguments = parser.parse_args()
    for name in arguments.rows:
        if name not in ROWS:
            parser.error(f"no row '{name}'; choose from {', '.join(ROWS)}")
    return arguments


def tables(figures: list[Figure]) -> str:
    targets = [f"| {one.what} | {one.value} | {one.target} | {'yes' if one.met else '**no**'} |\n"
               for one in figures if one.target]
    others = [f"| {one.what} | {one.value} |\n" for one in figures if not one.target]
    return "".join(
        (["\n| Figure | Measured | Target | Met |\n|---|---|---|---|\n", *targets] if targets else [])
        + (["\n| Figure | Measured |\n|---|---|\n", *others] if others else []))


def run_rows(bench: Workbench, names: list[str], failed: list[str]) -> list[Figure]:
    """A row that fails is noted, and does not cost the others their figures."""
    figures: list[Figure] = []
    for name in (name for name in names if name not in failed):
        print(f"figures: {'building' if bench.rehearsing else 'timing'} {name}", file=sys.stderr)
        try:
            figures += ROWS[name](bench)
        except subprocess.CalledProcessError as error:
            print(f"figures: {name}: {error.cmd[0]} failed", file=sys.stderr)
            failed.append(name)
    return figures


def main() -> None:
    arguments = parse_arguments()
    names = arguments.rows or [name for name in ROWS if name not in NOT_BY_DEFAULT]
    bench = Workbench(arguments.folder.resolve(), arguments.full)
    failed: list[str] = []
    run_rows(bench, names, failed)
    if not arguments.build:
        bench.rehearsing = False
        figures = run_rows(bench, names, failed)
        if bench.saved:
            facts = json.loads(bench.saved[0].read_text())["facts"]
            print(f"Measured on {facts['processor']}; {facts['kernel']}.")
        for path in bench.saved:
            run(BIN / "crunchbench", "report", path, "--markdown", path.with_suffix(".md"),
                "--html", path.with_suffix(".html"))
        print(tables(figures), end="")
        print(f"figures: every table and sample is in {bench.folder}", file=sys.stderr)
    if failed:
        sys.exit(f"figures: these rows failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()
