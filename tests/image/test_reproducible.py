"""The binary and its image are the same, wherever and however they are built."""
import shutil

from harness import CRUNCHGEN, SOURCE, Case, main

CONFIG = "cc musl-gcc\nsrcdirs progs\nlibs progs/lib/\nprogs cat echo init ls dated\n"
DATED = """#include <assert.h>
#include <stdio.h>
int main(int argc, char **argv) { assert(argc); return puts(__DATE__ " " __FILE__) < 0; }"""


class Reproducible(Case):
    def make(self, folder, jobs, here, umask):
        top = self.dir / folder
        shutil.copytree(SOURCE / "progs", top / "progs")
        self.write(top / "progs/dated.c", DATED)
        self.write(top / "box.conf", CONFIG)
        options = {"cwd": top if here else self.dir, "umask": umask,
                   "env": {"SOURCE_DATE_EPOCH": "1000000000"}}
        config = "box.conf" if here else top / "box.conf"
        self.call(CRUNCHGEN, "build", "-j", jobs, "-o", top / "box", config, **options)
        self.call(CRUNCHGEN, "image", "-o", top / "box.cpio.gz", top / "box", **options)
        return top

    def test_across_folders_and_job_counts(self):
        first = self.make("a", 1, True, 0o022)
        second = self.make("another/longer folder", 7, False, 0o077)
        self.assertRegex(self.call(first / "box", "dated").stdout, "^Sep  9 2001 ")
        for name in ("box", "box.cpio.gz"):
            self.call("cmp", first / name, second / name)


if __name__ == "__main__":
    main()
