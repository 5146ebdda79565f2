"""Debian's dash and sed, unmodified, beside the bundled programs."""
import subprocess
import sys

from harness import CRUNCHGEN, SOURCE, main
from trees import PackageCase

SCRIPT = """set -e
mkdir -p d/sub
for word in one two three; do echo "$word" >"d/$word"; done
ls d | sed -n 's/^t\\(.*\\)/T\\1/p'
cat d/one d/two | grep -c o
swapped=$(sed -E 's/(.)(.)/\\2\\1/' d/two)
[ "$swapped" = wto ] && wc -l <d/three
rm -r d
test -e d || sh -c 'echo $((6 * 7))'
command -v cat
"""


def debian_source(name):
    done = subprocess.run(["bash", "-c", '. "$0" && debian_source "$1"',
                           SOURCE / "scripts/lib/sources.sh", name],
                          stdout=subprocess.PIPE, text=True, check=False)
    return done.stdout.strip() if done.returncode == 0 else None


class Debian(PackageCase):
    def test_a_script_that_uses_only_crunched_programs(self):
        (self.dir / "progs").symlink_to(SOURCE / "progs")
        self.write("examples/rescue.conf", (SOURCE / "examples/rescue.conf").read_text())
        for name, folder in SOURCES.items():
            (self.dir / "examples" / name).symlink_to(folder)
        self.crunch("include examples/rescue.conf\npackage examples/sed --disable-nls\nprogs sed\n",
                    name="rescue")
        self.call(CRUNCHGEN, "install", "rescue", "bin")
        done = self.call("bin/sh", "-c", SCRIPT, env={"PATH": str(self.dir / "bin")},
                         executable=self.dir / "bin/sh")
        self.assertEqual(done.stdout, f"Three\nTwo\n2\n1\n42\n{self.dir}/bin/cat\n")
        self.assertIn("(GNU sed)", self.output("sed", "--version", name="rescue"))


if __name__ == "__main__":
    SOURCES = {name: debian_source(name) for name in ("dash", "sed")}
    if not all(SOURCES.values()):
        print("skipped: Debian's sources cannot be fetched")
        sys.exit(77)
    main()
