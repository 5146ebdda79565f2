"""A full disk, a kill or a second build spoils neither the previous output nor the next build."""
import re
import signal
import subprocess

from harness import CRUNCHGEN, main
from standin import StandinCase

PROGRAM = '#include <stdio.h>\nint main(void) { return puts("%s") < 0; }'

# The tools that a build runs pass through this. On the chosen run it finishes the job, cuts the
# output short as a kill in mid-write would, and kills the whole build.
SABOTEUR = """#!/bin/sh
musl-gcc "$@" || exit
[ -f "{0}/fuse" ] || exit 0
left=$(cat "{0}/fuse")
echo $((left - 1)) >"{0}/fuse"
[ "$left" = 0 ] || exit 0
for word; do
    if [ "$previous" = -o ] && [ -f "$word" ]; then truncate -s 100 "$word"; fi
    previous=$word
done
kill -KILL 0
"""


class Interruptions(StandinCase):
    def sources(self, version, cc="musl-gcc"):
        self.write("box.conf", f"cc {cc}\nsrcdirs src\nprogs one two\n")
        for name in ("one", "two"):
            self.write(f"src/{name}.c", PROGRAM % f"{name} {version}")

    def build(self, *before, **options):
        return self.call(*before, CRUNCHGEN, "build", "-j1", "box.conf", **options)

    def assert_version(self, *versions):
        self.assertIn([self.call("./box", name).stdout for name in ("one", "two")],
                      [[f"one {version}\n", f"two {version}\n"] for version in versions])

    def kill_at_each_step(self, run_until, cc="musl-gcc"):
        """run_until(n) builds, and is killed at step n unless there are fewer. Returns the count."""
        self.sources(0, cc)
        self.build()
        for step in range(1, 100):
            self.sources(step, cc)
            status = run_until(step).returncode
            if status == 0:
                return step - 1
            self.assertEqual(status, -signal.SIGKILL)
            self.assert_version(step - 1, step)
            self.build()
            self.assert_version(step)
        self.fail("the build has no end")

    def test_kill_during_each_tool(self):
        def run_until(step):
            fuse = self.write("fuse", str(step - 1))
            done = self.build(status=None, start_new_session=True)
            fuse.unlink()
            return done

        saboteur = self.write("saboteur-gcc", SABOTEUR.format(self.dir))
        saboteur.chmod(0o755)
        self.assertGreaterEqual(self.kill_at_each_step(run_until, saboteur), 3)

    def test_kill_before_each_rename(self):
        def run_until(step):
            calls = "?rename,?renameat,?renameat2"
            return self.build("strace", "-o", "/dev/null", "-e", f"trace={calls}", "-e",
                              f"inject={calls}:signal=KILL:when={step}", status=None,
                              env={"ASAN_OPTIONS": "detect_leaks=0"})

        self.assertGreaterEqual(self.kill_at_each_step(run_until), 3)

    def test_full_disk(self):
        self.sources("old")
        self.build()
        self.sources("new")
        # The disk grows until the build fits, so that it fills at many different points.
        done = self.on_small_disk("4m", """
            cp box disk/box
            size=$(($(wc -c <box) / 4096 * 4 + 4))
            while mount --options-mode ignore -o remount,size=${size}k disk; ! "$1" build -o disk/box box.conf 2>errors
            do
                echo "failed: $(disk/box one): $(cat errors)"
                size=$((size + 12))
                [ $size -lt 4000 ]
            done
            disk/box one""", CRUNCHGEN)
        failures = done.stdout.split("failed: ")[1:]
        self.assertGreater(len(failures), 3)
        self.assertTrue(done.stdout.endswith("one new\n"))
        for failure in failures:
            self.assertRegex(failure, re.compile("^one (old|new): .*No space left", re.DOTALL))

    def test_two_builds_at_once(self):
        self.sources(1)
        self.write("other.conf", "cc musl-gcc\nsrcdirs src\nprogs two\n")
        runs = [subprocess.Popen([CRUNCHGEN, "build", "-q", config], cwd=self.dir)
                for config in ("box.conf", "box.conf", "other.conf", "box.conf")]
        self.assertEqual([run.wait() for run in runs], [0] * 4)
        self.assert_version(1)
        self.assertEqual(self.call("./other", "--list").stdout, "two\n")


if __name__ == "__main__":
    main()
