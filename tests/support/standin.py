"""Executables with a chosen manifest, for the commands that only read one."""
from harness import Case

# The stand-in prints its version, after waiting for the end of its input.
SOURCE = r"""
#include <stdio.h>
__asm__(".pushsection .crunch.manifest,\"a\"\n.incbin \"manifest\"\n.popsection");
int main(void) { while (getchar() != EOF); return puts(VERSION) < 0; }
"""


class StandinCase(Case):
    def standin(self, *paths, name="box", version="1", output=None, cc=("musl-gcc", "-static")):
        """Links a binary whose manifest lists paths such as bin/cat, and returns its path."""
        records = ["V1", f"B{name}"]
        records += [("H" if path.split("/")[-1][0] == "-" else "N") + path for path in paths]
        self.write("standin/manifest", "\0".join(records) + "\0\0")
        self.write("standin/main.c", SOURCE)
        self.call(*cc, f'-DVERSION="{version}"', "main.c", cwd=self.dir / "standin")
        return (self.dir / "standin/a.out").rename(self.dir / (output or name))

    def on_small_disk(self, size, script, *arguments):
        """Runs a shell script in a private namespace, where the folder disk has that size."""
        namespace = ["unshare", "--map-root-user", "--mount"]
        (self.dir / "disk").mkdir(exist_ok=True)
        if self.call(*namespace, "mount", "-t", "tmpfs", "none", "disk", status=None).returncode:
            self.skipTest("this user may not make a mount namespace")
        script = f"mount -t tmpfs -o size={size} none disk\n{script}"
        return self.call(*namespace, "sh", "-ec", script, "sh", *arguments)
