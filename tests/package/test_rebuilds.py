"""Rebuilds do what a change affects, and no more; job slots and compiler caches work."""
import os
import signal
import subprocess
import time

from harness import CRUNCHGEN, main
from trees import MAKEFILE, SOURCES, PackageCase, says


class Rebuilds(PackageCase):
    def setUp(self):
        super().setUp()
        self.plain(README="words\n")
        self.config = f"cc {self.counting_compiler()}\npackage pkg\nprogs hello\n"

    def rebuild(self, expected, more=""):
        self.crunch(self.config + more)
        self.assertEqual(self.output("hello"), expected + "\n")
        return self.compiled()

    def edit(self, name, old, new):
        """Keeps the file's time, as unpacking an archive might."""
        path = self.dir / name
        status = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    def test_each_kind_of_change(self):
        both = ["greet.c", "hello.c"]
        self.assertEqual(self.rebuild("hello world"), both)
        self.call("strace", "-fo", "trace", "-e", "trace=execve", CRUNCHGEN, "build", "box.conf",
                  env={"ASAN_OPTIONS": "detect_leaks=0"})
        self.assertEqual((self.dir / "trace").read_text().count("execve("), 1)

        (self.dir / "pkg/hello.c").touch()
        self.assertEqual(self.rebuild("hello world"), [])
        self.edit("pkg/greet.c", "hello", "howdy")
        self.assertEqual(self.rebuild("howdy world"), ["greet.c"])
        self.edit("pkg/greet.h", "world", "earth")
        self.assertEqual(self.rebuild("howdy earth"), ["hello.c"])
        self.edit("pkg/Makefile", "-O2", "-DWHOM='\"make\"'")
        self.assertEqual(self.rebuild("howdy make"), both)
        self.edit("pkg/Makefile", "-DWHOM='\"make\"'", "")
        self.assertEqual(self.rebuild("howdy flag", "cflags '-DWHOM=\"flag\"'\n"), both)
        self.assertEqual(self.rebuild("howdy earth"), both)
        self.edit("tools/count-gcc", "exec gcc", "exec gcc -DWHOM='\"compiler\"'")
        self.assertEqual(self.rebuild("howdy compiler"), both)

    def test_a_header_outside_the_package(self):
        self.write("include/whom.h", '#define WHOM "out"\n')
        self.edit("pkg/hello.c", "<stdio.h>", "<stdio.h>\n#include <whom.h>")
        self.edit("pkg/Makefile", "-O2", "-MMD")
        self.config += "cflags -isystem include\n"
        self.rebuild("hello out")
        self.edit("include/whom.h", "out", "new")
        self.assertEqual(self.rebuild("hello new"), ["hello.c"])

    def test_a_precompiled_header_appears(self):
        self.write("include/whom.h", "")
        self.write("other.h", '#define WHOM "precompiled"\n')
        self.edit("pkg/hello.c", "#include <stdio.h>", "#include <whom.h>\n#include <stdio.h>")
        self.config += "cflags -Iinclude\n"
        self.rebuild("hello world")
        self.call("gcc", "-Os", "-fno-pie", "-fno-asynchronous-unwind-tables", "other.h", "-o", "include/whom.h.gch")
        self.assertEqual(self.rebuild("hello precompiled"), ["hello.c"])

    def test_the_environment_is_defined(self):
        self.edit("pkg/Makefile", "-O2", "$(OTHER) $(CPPFLAGS)")
        for variable, whom in (("OTHER", "world"), ("CPPFLAGS", "you")):
            self.crunch(self.config, env={variable: "-DWHOM='\"you\"'"})
            self.assertEqual(self.output("hello"), f"hello {whom}\n")

    def test_a_makefile_that_would_do_nothing(self):
        self.plain(word="one", Makefile="hello:\n\tcc -DWHOM=\\\"`cat word`\\\" -c *.c\n"
                                        "\tcc -o hello *.o && rm *.o\n")
        self.rebuild("hello one")
        self.edit("pkg/word", "one", "two")
        self.rebuild("hello two")
        self.edit("pkg/greet.c", "hello", "howdy")
        self.rebuild("howdy two")
        self.write("pkg/added.c", '#include <stdio.h>\n'
                   '__attribute__((constructor)) static void f(void) { printf("oh "); }\n')
        self.rebuild("oh howdy two")
        (self.dir / "pkg/added.c").unlink()
        self.rebuild("howdy two")

    def test_another_package_is_left_alone(self):
        self.tree("other", {"o.c": says("o"), "Makefile": "o: o.c\n"})
        more = "package other\nprogs o\n"
        self.rebuild("hello world")
        self.assertEqual(self.rebuild("hello world", more), ["o.c"])
        self.edit("pkg/greet.c", "hello", "howdy")
        self.assertEqual(self.rebuild("howdy world", more), ["greet.c"])

    def test_a_config_inside_its_package(self):
        self.write("pkg/box.conf", self.config.replace("package pkg", "package ."))
        for expected in (["greet.c", "hello.c"], [], []):
            self.call(CRUNCHGEN, "build", "box.conf", cwd=self.dir / "pkg")
            self.assertEqual(self.compiled(), expected)

    def test_a_build_that_was_killed(self):
        self.plain(Makefile=MAKEFILE + f"\tif test -e {self.dir}/trap; then "
                   f"echo half >$@; touch {self.dir}/caught; sleep 60; fi\n")
        self.write("trap", "")
        self.write("box.conf", self.config)
        with subprocess.Popen([CRUNCHGEN, "build", "box.conf"], cwd=self.dir,
                              start_new_session=True) as build:
            while not (self.dir / "caught").exists() and build.poll() is None:
                time.sleep(0.01)
            os.killpg(build.pid, signal.SIGKILL)
        (self.dir / "trap").unlink()
        self.rebuild("hello world")


class Jobs(PackageCase):
    def setUp(self):
        super().setUp()
        # Each job waits a while for the others, and notes how many it saw.
        job = self.script("job", f"""mkdir {self.dir}/running/$$
for try in $(seq $PATIENCE); do
	count=$(ls {self.dir}/running | wc -l)
	echo $count >>{self.dir}/counts
	grep -qx $WANTED {self.dir}/counts && break
	sleep 0.05
done
sleep 0.1; ls {self.dir}/running | wc -l >>{self.dir}/counts
rmdir {self.dir}/running/$$
""")
        (self.dir / "running").mkdir()
        self.tree("pkg", {**SOURCES, "Makefile": f"{MAKEFILE}all: 1 2 3 4 5\n1 2 3 4 5:\n\t{job}\n"})

    def most_at_once(self, wanted, *argv):
        self.write("box.conf", f"package pkg WANTED={wanted} PATIENCE=200\nprogs hello\n")
        self.call(*argv)
        return max(map(int, (self.dir / "counts").read_text().split()))

    def test_one_job(self):
        self.assertEqual(self.most_at_once(1, CRUNCHGEN, "build", "-j1", "box.conf"), 1)

    def test_four_jobs(self):
        self.assertEqual(self.most_at_once(4, CRUNCHGEN, "build", "-j4", "box.conf"), 4)

    def test_an_outer_makes_slots(self):
        self.write("Makefile", f"all:\n\t+{CRUNCHGEN} build -j8 box.conf\n")
        self.assertEqual(self.most_at_once(3, "make", "-j3"), 3)


class Launchers(PackageCase):
    def test_ccache(self):
        self.plain()
        environment = {"CC": "ccache gcc", "CCACHE_DIR": str(self.dir / "cache")}
        self.crunch("package pkg\nprogs hello\n", env=environment)
        self.call("rm", "-r", "box.work/packages")
        self.call("ccache", "-z", env=environment)
        self.crunch("package pkg\nprogs hello\n", env=environment)
        counts = dict(line.split("\t") for line in
                      self.call("ccache", "--print-stats", env=environment).stdout.splitlines())
        self.assertEqual(int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"]), 2)
        self.write("pkg/greet.h", SOURCES["greet.h"].replace("world", "cache"))
        self.crunch("package pkg\nprogs hello\n", env=environment)
        self.assertEqual(self.output("hello"), "hello cache\n")

    def test_distcc(self):
        self.plain()
        self.crunch("package pkg\nprogs hello\n", env={
            "CC": "distcc gcc", "DISTCC_HOSTS": "localhost", "DISTCC_DIR": str(self.dir)})
        self.assertEqual(self.output("hello"), "hello world\n")


if __name__ == "__main__":
    main()
