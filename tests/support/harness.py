"""What the end-to-end tests share: the built commands and a scratch folder for each test."""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(os.environ.get("CRUNCH_SOURCE", Path(__file__).resolve().parents[2]))
BUILD = Path(os.environ.get("CRUNCH_BUILD", SOURCE / "build"))
BIN = Path(os.environ.get("CRUNCH_BIN", BUILD / "bin"))
CRUNCHGEN = BIN / "crunchgen"
CRUNCHBENCH = BIN / "crunchbench"
CRUNCHIDE = BIN / "crunchide"

for variable in ("CC", "CFLAGS", "LDFLAGS", "MAKEFLAGS", "MAKE", "SOURCE_DATE_EPOCH"):
    os.environ.pop(variable, None)
os.environ["PATH"] += ":/usr/sbin:/sbin"  # which Debian leaves out for ordinary users


class Case(unittest.TestCase):
    """A test that works in self.dir, a folder of its own."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="crunch-test-")
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name).resolve()

    def write(self, name, text):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def call(self, *argv, status=0, env=None, **options):
        """Runs a command with env added, and checks its status unless that is None."""
        options = {"cwd": self.dir, "timeout": 600, "text": True, **options}
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        done = subprocess.run([str(word) for word in argv], capture_output=True,
                              env={**os.environ, **(env or {})}, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{argv}\n{done.stdout}\n{done.stderr}")
        return done

    def crunch(self, config, *options, name="box", **more):
        """Writes NAME.conf and builds it."""
        self.write(f"{name}.conf", config)
        return self.call(CRUNCHGEN, "build", *options, f"{name}.conf", **more)


def main():
    """Runs the file's tests. If none fails and one is skipped, ctest shows the file as skipped."""
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() or not result.testsRun + len(result.skipped) else 77 if result.skipped else 0)
