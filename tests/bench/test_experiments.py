"""The experiments on a config, with small programs whose behaviour is known."""
import os
import shutil
import tempfile
import xml.etree.ElementTree
from pathlib import Path

from harness import CRUNCHBENCH, main
from results import BenchCase

BUILDS = ["crunched", "no-arena", "no-order", "classic", "static", "static-arena", "dynamic"]
QUICK = ["-n", "6", "-w", "1"]
PROGRAMS = {
    "true": "int main(void) { return 0; }",
    # A shell that is the system's, and that logs which build it is.
    "sh": """#include <stdio.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
            FILE *log = fopen("shells", "a");
            fprintf(log, "%s\\n", argv[0]);
            fclose(log);
            return execv("/bin/sh", argv);
        }""",
    "danger": """#include <stdio.h>
        int main(void) { return !fopen("DIR/danger-ran", "w"); }""",
    # Dirties 20 pages of its bss and 30 that it unmaps, and reads 3 pages of a large table.
    "toucher": """#include <string.h>
        #include <sys/mman.h>
        volatile char scratch[20][4096] __attribute__((aligned(4096)));
        const char table[96][4096] __attribute__((aligned(4096))) = { { 1 } };
        __attribute__((noinline)) int reader(volatile const char *page) { return *page; }
        int main(int argc, char **argv) {
            if (argc != 3 || strcmp(argv[1], "a") || strcmp(argv[2], "b c"))
                return 9;
            for (int i = 0; i < 20; i++)
                scratch[i][0] = 1;
            char *pages = mmap(0, 30 * 4096, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            memset(pages, 1, 30 * 4096);
            munmap(pages, 30 * 4096);
            return reader(table[40]) + reader(table[42]) + reader(table[70]);
        }""",
}


class Experiments(BenchCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="crunch test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.home = Path(scratch.name)
        for name, text in PROGRAMS.items():
            (cls.home / f"{name}.c").write_text(text.replace("DIR", scratch.name))
        (cls.home / "box.conf").write_text(
            f"cc musl-gcc\nsrcdirs .\nprogs {' '.join(PROGRAMS)}\nalias touched toucher a\n"
            'bench true\nbench touched "b c"\n')
        cls.config = [cls.home / "box.conf", "--work", cls.home / "work"]

    def tearDown(self):
        self.assertFalse((self.home / "danger-ran").exists())

    def traced(self, experiment, *options):
        result = self.bench(experiment, *self.config, *options)
        if "ptrace is skipped" in result.notes:
            self.skipTest(result.notes)
        return result

    def test_every_build_and_a_peer(self):
        result = self.bench("time", *self.config, *QUICK, "--peer", "system=/bin", "--html", "h",
                            "--dir", ".")
        self.assertEqual(result.facts["libc"], "musl")
        self.assertEqual(result.facts["file system"].split("/")[0][:3],
                         self.call("stat", "-fc", "%T", ".").stdout[:3])
        self.assertEqual([row["build"] for row in result.rows("commands.summary")],
                         [*BUILDS, "system", "floor"])
        self.assertEqual([row["command"] for row in result.rows("main.times")], ["sh", "danger"])
        self.assertEqual(len(result.rows("commands.techniques")), 6)
        self.assertEqual(result.row("commands.summary", build="system")["commands"], 1)
        self.assertEqual(result.row("sizes", build="crunched")["bytes"],
                         (self.home / "work/bench/crunched/box").stat().st_size)
        self.assertGreater(result.row("commands.faults", command="touched 'b c'")["static"], 50)
        self.assertIn("median", (self.dir / "h").read_text())
        self.assertEqual(os.listdir(self.dir), ["h"])

    def test_builds_are_cached_and_never_stale(self):
        self.write("one.c", "int main(void) { return 0; }")
        self.write("one.conf", "cc musl-gcc\nsrcdirs .\nprogs one\nbench one\n")
        files = [self.dir / "one.work/bench" / name for name in ("static/one", "classic/crunch")]
        self.bench("time", "one.conf", "--short", *QUICK)
        made = [file.stat().st_mtime_ns for file in files]
        self.bench("time", "one.conf", "--short", *QUICK)
        self.assertEqual([file.stat().st_mtime_ns for file in files], made)
        self.write("one.c", "int main(void) { return 42; }")
        self.assertIn("status 42", self.refused("one.conf", "--short"))
        self.bench("time", "one.conf", "--short", *QUICK, "--status", "42")

    def test_the_default_compiler_and_no_bench_line(self):
        self.write("one.c", "int main(void) { return 0; }")
        for line in ("", "libc musl"):
            self.write("one.conf", f"{line}\nsrcdirs .\nprogs one\n")
            result = self.bench("time", "one.conf", "--short", *QUICK)
            self.assertEqual({row["build"] for row in result.rows("sizes")},
                             {"crunched", "classic", "static", "dynamic"})

    def test_a_classic_crunch_that_cannot_be_made_is_skipped(self):
        self.write("odd.c", "extern char far[]; int main(void) { return far[0]; }\n"
                   '__asm__(".data; .globl crunched_main_0; crunched_main_0: far: .byte 0");')
        self.write("odd.conf", "cc musl-gcc\nsrcdirs .\nprogs odd\nbench odd\n")
        result = self.bench("time", "odd.conf", "--short", *QUICK)
        self.assertIn("classic build is skipped", result.notes)
        self.assertEqual(len(result.rows("sizes")), 3)

    def test_a_program_that_cannot_be_stopped_is_never_run(self):
        self.write("own.c", "int main(void) { return 0; }\n" +
                   (self.home / "danger.c").read_text().replace("int main", "int __wrap_main"))
        self.write("own.conf", f'cc musl-gcc\nsrcdirs . "{self.home}"\nprogs own true\n'
                   "special own lib -Wl,--wrap=main\n")
        result = self.bench("time", "own.conf", "--short", *QUICK)
        self.assertIn("own cannot be stopped", result.notes)
        self.assertEqual([row["command"] for row in result.rows("main.times")], ["true"])

    def test_only_a_program_whose_command_has_another_name(self):
        result = self.bench("time", *self.config, *QUICK, "--builds", "static", "--only", "toucher")
        self.assertEqual([row["command"] for row in result.rows("main.times")], ["toucher"])

    def test_bad_requests(self):
        for options, cause in ((["--bench", "nonesuch x"], "no program or name 'nonesuch'"),
                               (["--builds", "fast"], "not one of"),
                               (["--peer", "../x=/bin"], "NAME=PATH"),
                               (["--peer", "static=/bin"], "is taken"),
                               (["--peer", "x=nonesuch"], "No such file"),
                               (["--only", "danger", "--no-main"], "nothing to measure")):
            self.assertIn(cause, self.refused(*self.config, *options))

    def test_ladder(self):
        rungs = self.bench("ladder", *self.config, *QUICK).rows("ladder")
        self.assertEqual(len(rungs), 5)
        self.assertAlmostEqual(rungs[1]["bytes"], rungs[4]["bytes"], delta=16384)
        self.assertLess(rungs[2]["faults"], rungs[3]["faults"])

    def test_shell_loops_run_external_commands(self):
        result = self.bench("shell", *self.config, "-n", "1", "--loops", "20", "--builds",
                            "crunched,dynamic")
        self.assertEqual([(row["shell"], "dynamic" in row) for row in result.rows("shell.system")],
                         [("crunched", True), ("dynamic", True)])
        faults = {one["label"]: one["minor_faults"][0] for one in result.series}
        self.assertGreater(faults["crunched sh, dynamic: true"],
                           faults["crunched sh, crunched: true"] + 20 * 5)
        self.assertGreater(result.row("shell.fork", shell="crunched")["faults"], 1)
        self.assertIn("'echo -n' is skipped", result.notes)

    def test_phases(self):
        result = self.traced("phases", *QUICK)
        self.assertEqual(result.row("phases", build="static")["loader calls"], 0)
        self.assertGreater(result.row("phases", build="dynamic")["loader calls"], 1)
        self.assertIn("set_tid_address", result.row("calls", build="crunched")["calls"])
        self.assertIn("Each stop of the tracer cost", result.notes)

    def test_memory_counts_pages_since_unmapped(self):
        result = self.traced("memory", "-n", "2")
        for build in ("crunched", "static"):
            row = result.row("commands.memory-details", command="touched 'b c'", build=build)
            self.assertTrue(50 <= row["dirty pages"] <= 58, row)
            self.assertTrue(50 <= row["zero-fill"] <= 58, row)
        self.assertEqual(result.row("main.resident", build="classic")["processes"], 4)

    def test_locality_sees_single_pages_and_names_faults(self):
        result = self.traced("locality", "--only", "touched", "--svg", "map.svg")
        for one in result.sections("pages")[0]["maps"]:
            read = set(one["read"])
            self.assertTrue(any(read & set(range(page - 39, page + 55)) ==
                                {page, page + 2, page + 30} for page in read), one)
        self.assertIn("classic", "".join(xml.etree.ElementTree.parse(self.dir / "map.svg")
                                         .getroot().itertext()))
        if "symbols are skipped" in result.notes:
            self.skipTest("perf events are not allowed")
        causes = [(row["touched"], row["by"]) for row in result.rows("faults")]
        self.assertEqual(causes.count(("table", "reader")), 2)
        self.assertEqual(sum("scratch" in touched for touched, _ in causes), 20)

    def test_cold_reads_from_disk(self):
        if self.call("stat", "-fc", "%T", self.home).stdout.strip() in ("tmpfs", "ramfs"):
            self.skipTest("the scratch folder is in memory")
        result = self.bench("cold", *self.config, "-n", "2", "-w", "0", "--builds", "static")
        self.assertEqual([row["bytes read"] > 0 for row in result.rows("cold")], [True] * 3)
        self.assertNotIn("not cold", result.notes)

    def test_cold_says_when_it_cannot(self):
        result = self.bench("cold", *self.config, "-n", "2", "-w", "0", "--builds", "static", "--dir", "/dev/shm")
        self.assertEqual([row["bytes read"] for row in result.rows("cold")], [0] * 3)
        self.assertIn("not cold", result.notes)

    def test_workload_points_at_each_build(self):
        self.write("Makefile", "all:\n\t@command -v toucher >> found; :\n")
        self.bench("workload", *self.config, "-n", "1", "-w", "0", "--counters", "none",
                   "--builds", "crunched,classic", "--", "make", "-s")
        for log in ("found", "shells"):
            self.assertEqual(sorted(Path(line).parent.name
                                    for line in (self.dir / log).read_text().splitlines()),
                             ["classic", "crunched"])

    def test_workload_expects_the_status_given_for_its_command(self):
        for command in (["toucher"], ["toucher x"], ["toucher", "x"]):
            result = self.bench("workload", *self.config, "-n", "1", "-w", "0", "--builds", "static",
                                "--status", "toucher=9", "--", *command)
            self.assertEqual(result.series[0]["name"], " ".join(command))

    def test_workload_presets(self):
        self.write("source/configure", '#!/bin/sh\n[ ! -e Makefile ] && cp "${0%/*}/in" Makefile\n'
                   ).chmod(0o755)
        self.write("source/in", "all:\n\tmkdir made\nclean:\n\trmdir made\n")
        for preset in ("cc", "configure", "make"):
            result = self.bench("workload", *self.config, "-n", "2", "-w", "0", "--loops", "1",
                                "--builds", "crunched", "--preset", preset, "--source", "source")
            self.assertGreater(result.row("workload")["faults"], 100)

    def test_memory_limit_binds(self):
        done = self.call(CRUNCHBENCH, "workload", *self.config, "--builds", "static",
                         "--memory-limit", "16M", "-n", "1", "--", "dd", "if=/dev/zero",
                         "of=/dev/null", "bs=64M", "count=1", status=None)
        if "skipped" in done.stdout:
            self.skipTest("this user may not make a memory cgroup")
        self.assertEqual((done.returncode, "signal 9" in done.stderr), (1, True))

    def test_watch(self):
        lines = self.call(CRUNCHBENCH, "watch", "-n", "1").stdout.splitlines()
        self.assertIn("free pages", lines[0])
        self.assertRegex(lines[1], r"^ +1( +[-+]\d+){7}$")

    def test_build_time(self):
        self.assertEqual([row["N"] for row in self.bench("build-time", *self.config, "-n", "1")
                          .rows("build-time")], [1, 1, 1])

    def test_export_to_another_machine(self):
        self.write("arm.conf", f'cc aarch64-linux-gnu-gcc\nsrcdirs "{self.home}"\n'
                   "progs true danger\nbench true\n")
        self.call(CRUNCHBENCH, "export", "arm.conf", "out", "--builds", "crunched,static", *QUICK)
        self.assertIn("new or empty", self.refused("export", "arm.conf", "out"))
        (self.dir / "out").rename(self.dir / "board")
        qemu = shutil.which("qemu-aarch64")
        samples = self.call(qemu, "runner", "plan", qemu, cwd=self.dir / "board").stdout
        self.write("samples", samples.replace("\n", "\r\n"))
        result = self.bench("analyse", "samples")
        self.assertIn("aarch64", result.facts["kernel"])
        self.assertRegex(result.facts["libc"], r"^glibc 2\.\d+$")
        self.assertIn("emulator", result.notes)
        self.assertEqual(result.row("main.summary", build="crunched")["bytes"],
                         (self.dir / "board/crunched/arm").stat().st_size)
        self.write("cut", samples[:samples.rindex("\nrun ")])
        self.assertIn("did not finish", self.refused("analyse", "cut"))


if __name__ == "__main__":
    main()
