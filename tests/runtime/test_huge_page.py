"""A large binary's code in a huge page: by installing, on demand, and in crunchbench."""
import mmap
import shutil
import tempfile
from pathlib import Path

from harness import BIN, CRUNCHGEN, Case, main

MADV_COLLAPSE = 25
# Prints how many KiB of its file it has in huge pages, and with an argument logs that there.
SHOW = """#include <stdio.h>
    #include <stdlib.h>
    #include <sys/auxv.h>
    const char ballast[SIZE] = { 1 };
    int main(int argc, char **argv) {
        char *line = malloc(200);
        int total = ballast[argc], more;
        for (FILE *file = fopen("/proc/self/smaps_rollup", "r"); fgets(line, 200, file);)
            if (sscanf(line, "ShmemPmdMapped: %d", &more) == 1)
                total += more;
        if (argc > 1)
            fprintf(fopen(argv[1], "a"), "%s %d\\n", (char *)getauxval(AT_EXECFN), total);
        return printf("%d", total) < 0;
    }"""


class HugePage(Case):
    def build(self, size):
        self.write("show.c", SHOW.replace("SIZE", str(size)))
        self.crunch("libc musl\nsrcdirs .\nprogs show\nbench show\n")

    def memory(self):
        """A folder on tmpfs, if this kernel can collapse a file there and does not by itself."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/dev/shm")))
        settings = Path("/sys/kernel/mm/transparent_hugepage/shmem_enabled")
        if not settings.exists() or "[never]" not in settings.read_text():
            self.skipTest("tmpfs has huge pages by itself, or never")
        try:
            mmap.mmap(-1, mmap.PAGESIZE).madvise(MADV_COLLAPSE, 0, 0)
        except OSError:
            self.skipTest("the kernel has no MADV_COLLAPSE")
        return folder

    def test_installing_makes_one(self):
        self.build(5 << 19)
        folder = self.memory()
        self.assertEqual(self.call(CRUNCHGEN, "install", "box", folder).stderr, "")
        self.assertEqual(self.call(folder / "show").stdout, "2048")

    def test_the_option_makes_one(self):
        self.build(5 << 19)
        box = shutil.copy(self.dir / "box", self.memory())
        self.assertEqual(self.call(box, "show").stdout, "0")
        for _ in range(2):
            self.assertEqual(self.call(box, "--huge-page").stdout, "box: its code is in a huge page\n")
        self.assertEqual(self.call(box, "show").stdout, "2048")

    def test_a_small_binary_has_none(self):
        self.build(100)
        self.assertEqual(self.call("./box", "--huge-page", status=1).stderr,
                         "box: its code does not fill a huge page\n")
        self.assertEqual(self.call(CRUNCHGEN, "install", "box", "there").stderr, "")
        said = self.call(BIN / "crunchbench", "-n", "1", "--builds", "crunched,huge-page", "box.conf").stdout
        self.assertIn("The huge-page build is skipped: its code does not fill a huge page.", said)

    def test_a_dynamic_binary_has_the_option_with_either_linker(self):
        self.write("show.c", SHOW.replace("SIZE", "100"))
        for compiler in ("gcc", "clang-22 -fuse-ld=lld"):
            self.crunch(f"cc {compiler}\nsrcdirs .\nprogs show\nlibs_so -lm\n")
            self.assertIn("does not fill", self.call("./box", "--huge-page", status=1).stderr)

    def test_the_benchmark_has_it_only_where_it_says(self):
        self.build(5 << 19)
        self.call(BIN / "crunchbench", "-n", "6", "--builds", "crunched,huge-page,static,static-arena",
                  "--dir", self.memory(), "--bench", f"show '{self.dir}/log'", "box.conf")
        seen = {line.rsplit("/", 2)[1] + line.rsplit("/show", 1)[1]
                for line in (self.dir / "log").read_text().splitlines()}
        self.assertLessEqual({"crunched 0", "huge-page 2048", "static 0"}, seen)
        self.assertEqual(len(seen), 4)
        for build, has_arena in (("static", False), ("static-arena", True)):
            contents = (self.dir / f"box.work/bench/{build}/show").read_bytes()
            self.assertEqual(b"double free or invalid pointer" in contents, has_arena)


main()
