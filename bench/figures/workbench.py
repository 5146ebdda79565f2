"""What the rows share: the rescues, the peers, and running the tools."""
import json
import os
import subprocess
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
INPUTS = Path(__file__).resolve().parent / "inputs"
BUILD = ROOT / "build"
BIN = BUILD / "bin"

Row = dict[str, Any]


def run(*argv: object, folder: Path | None = None) -> str:
    return subprocess.run([str(word) for word in argv], cwd=folder, check=True, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE).stdout


def script_function(*words: str) -> Path:
    """The path that a function of scripts/lib prints."""
    return Path(run("bash", "-c", '. "$0" && "$@"', ROOT / "scripts/lib/peers.sh", *words).strip())


def update(path: Path, text: str) -> Path:
    """Writes a file only if that changes it, so that builds from it stay fresh."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text() != text:
        path.write_text(text)
    return path


@dataclass(frozen=True)
class Rescue:
    """A config, the folder that it is built from, its binary and its work folder."""
    config: Path
    folder: Path
    binary: Path
    work: Path

    def options(self) -> list[object]:
        return ["-o", self.binary, "--work", self.work, self.config]

    def build(self, *options: str) -> str:
        self.binary.parent.mkdir(parents=True, exist_ok=True)
        return run(BIN / "crunchgen", "build", "-q", *options, *self.options(), folder=self.folder)


class Result:
    def __init__(self, path: Path) -> None:
        self.sections: list[Row] = json.loads(path.read_text())["sections"]

    def rows(self, table: str) -> list[Row]:
        return [row for one in self.sections if one.get("id") == table for row in one["rows"]]

    def row(self, table: str, **cells: str) -> Row:
        return next(row for row in self.rows(table) if cells.items() <= row.items())


class Workbench:
    """While rehearsing, each measurement makes its builds and runs only once."""

    def __init__(self, folder: Path, full_config: Path | None) -> None:
        self.folder = folder
        self.full_config = full_config
        self.rehearsing = True
        self.saved: list[Path] = []
        for variable in ("CC", "CFLAGS", "LDFLAGS"):
            os.environ.pop(variable, None)
        folder.mkdir(parents=True, exist_ok=True)

    def measure(self, name: str, experiment: str, rescue: Rescue, *options: object) -> Result:
        path = self.folder / ("rehearsal.json" if self.rehearsing else f"{name}.json")
        if self.rehearsing and experiment != "locality":
            options += ("-n", 1, *(("-w", 0) if experiment in ("time", "cold", "workload") else ()))
        run(BIN / "crunchbench", experiment, *rescue.options(), *options, "--json", path,
            folder=rescue.folder)
        if not self.rehearsing:
            self.saved.append(path)
        return Result(path)

    def own(self, name: str, text: str) -> Rescue:
        """A config that only the figures use."""
        folder = self.folder / name
        return Rescue(update(folder / "rescue.conf", text), folder, folder / "rescue",
                      folder / "work")

    def made_by_script(self, name: str, *flags: str) -> Rescue:
        binary = BUILD / name / "rescue"
        if not binary.exists():
            subprocess.run([ROOT / "scripts/rescue", "--no-bench", *flags], check=True, stdout=2)
        rescue = Rescue(ROOT / f"examples/{name}.conf", BUILD / "work/sources", binary,
                        BUILD / "work" / name)
        rescue.build()
        return rescue

    @cached_property
    def bundled(self) -> Rescue:
        return self.made_by_script("rescue")

    @cached_property
    def full(self) -> Rescue:
        if self.full_config:
            return replace(self.own("full", ""), config=self.full_config.resolve())
        return self.made_by_script("rescue-full", "--full")

    @cached_property
    def peers(self) -> list[str]:
        paths = {"busybox": script_function("peer_busybox"),
                 "busybox-debian": script_function("peer_debian_busybox"),
                 "toybox": script_function("peer_toybox"), "debian": Path("/usr/bin")}
        return [f"--peer={name}={path}" for name, path in paths.items()]

    def train(self, rescue: Rescue, profile: Path) -> None:
        scratch = profile.parent / "scratch"
        run("rm", "-rf", scratch)
        scratch.mkdir()
        run("cp", "-a", script_function("debian_source", "dash"), scratch / "dash")
        run("sh", "-c", "autoreconf -fi 2>&1", folder=scratch / "dash")
        run(BIN / "crunchgen", "profile", "-q", "-o", profile, "--work", rescue.work, rescue.config,
            "--", "sh", "-c", 'cd "$0" && sh "$1" dash/configure', scratch, INPUTS / "train.sh",
            folder=rescue.folder)

    @cached_property
    def profiled(self) -> Path:
        """The full rescue with a profile of inputs/train.sh, which is kept until it is removed."""
        folder = self.folder / "profiled"
        profile = folder / "rescue.profile"
        text = self.full.config.read_text().replace(" ../progs/", f" {ROOT}/progs/")
        rescue = replace(self.full, config=folder / "profiled.conf", binary=folder / "profiled")
        if not profile.exists():
            update(rescue.config, text)
            self.train(rescue, profile)
        update(rescue.config, f'{text}\nprofile "{profile}"\n')
        rescue.build()
        return rescue.binary
