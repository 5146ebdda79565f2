"""crunchgen size, why and profile, and debugging with the unstripped twin."""
import json

from harness import CRUNCHGEN, Case, main

LIBRARY = r"""extern const char title[];
int puts(const char *);
int level = 5;
__attribute__((noinline)) int leaf(int depth) { return puts(title) + depth + level; }
__attribute__((noinline)) int middle(int depth) { return leaf(depth + 1) + 1; }
"""


def program(name, number, table=1):
    return f"""int middle(int); const char title[] = "{name}"; int counter = {number}; long zeros[3];
static const char table[{table}] = {{ 1 }};
int main(int argc, char **argv) {{ zeros[1] = counter + 1; return middle(table[argc - 1]) < 0; }}"""


class Reports(Case):
    def setUp(self):
        super().setUp()
        self.write("lib/lib.c", LIBRARY)
        self.write("a.c", program("a", 11))
        self.write("b.c", program("b", 22, 20000))
        self.config = "cc musl-gcc\nsrcdirs .\nlibs lib/\nprogs a b\n"

    def size(self, *args):
        return json.loads(self.call(CRUNCHGEN, "size", "--json", *args).stdout)

    def test_size(self):
        self.crunch(self.config)
        report, file = self.size("box"), (self.dir / "box").stat().st_size
        a, b = report["programs"]
        self.assertEqual(report["file"], file)
        self.assertEqual(sum(p["text"] + p["rodata"] + p["data"] for p in (a, b)) + sum(report["overhead"].values()), file)
        self.assertTrue(0 <= report["overhead"]["padding"] < 1500, report["overhead"])
        self.assertTrue(a["exclusive"] < 1000 and 20000 < b["exclusive"] < 21000 < b["alone"], (a, b))
        self.assertIn({"name": "leaf", "copies": 2, "reason": "each has its own title"},
                      [{key: row[key] for key in ("name", "copies", "reason")} for row in report["duplicates"]])
        self.assertRegex(self.call(CRUNCHGEN, "size").stdout, rf"\nfile +{file}\n")
        self.call(CRUNCHGEN, "size", "--budget", file, "box.conf")
        self.assertIn("1 over the budget", self.call(CRUNCHGEN, "size", "--budget", file - 1, status=1).stderr)
        self.assertEqual(self.size("--diff", "box.conf", "box.conf")["changes"], [])

        self.write("before.json", json.dumps(report))
        self.crunch(self.config.replace("a b", "a"))
        change = self.size("--diff", "before.json", "box")
        self.assertEqual((change["changes"][0]["name"], change["changes"][0]["after"]), ("b", 0))
        self.assertEqual(sum(row["after"] - row["before"] for row in change["changes"]), change["after"] - file)
        self.assertAlmostEqual(file - change["after"], b["saving"], delta=300)

    def test_why(self):
        self.crunch(self.config)
        chain = self.call(CRUNCHGEN, "why", "-p", "b", "puts", "box").stdout.splitlines()
        self.assertEqual(chain[0], "b:")
        self.assertEqual([line.split()[0] for line in chain[-4:]], ["main", "middle", "leaf", "puts"])
        self.assertIn("libc.a(puts.", chain[-1])
        self.assertIn("'qsort' is not in", self.call(CRUNCHGEN, "why", "qsort", status=1).stderr)

    def test_gdb(self):
        for cc, flags in (("musl-gcc", "-g -O1"), ("gcc", "-g -O1"), ("clang-22", "-gdwarf-4 -O0"),
                          ("musl-gcc", "-g -O1 -gz -fasynchronous-unwind-tables")):
            self.crunch(self.config.replace("musl-gcc", cc) + f"cflags {flags}\n")
            for name, counter in (("a", 11), ("b", 22)):
                commands = ("break leaf", f"run {name}", "bt", "print level", "up 2", "print counter", "print zeros")
                text = self.call("gdb", "-nx", "-batch", *(f"--eval-command={c}" for c in commands),
                                 "box.work/box.unstripped").stdout
                self.assertRegex(text, rf"#0 .*leaf \(depth=(depth@entry=)?2\).*lib.c:4\n#1 .* middle .*lib.c:5\n#2 .* main .*{name}.c:3\n")
                self.assertIn("$1 = 5\n", text)
                self.assertIn(f"$2 = {counter}\n$3 = {{0, {counter + 1}, 0}}\n", text)

    def test_profile(self):
        functions = "".join(f'__attribute__((noipa)) void f{i}(void) {{ static const char pad[3000] = {{ {i} }};'
                            f' sink = pad[sink]; puts("in f{i}"); }}\n' for i in range(120))
        calls = "".join(f"if (n == {i}) f{i}();" for i in range(120))
        source = (f"#include <stdio.h>\n#include <stdlib.h>\nvolatile int sink;\n{functions}"
                  f"int main(int argc, char **argv) {{ volatile int n = atoi(argv[1]); {calls} }}")
        self.write("many.c", source)
        config = "cc musl-gcc\nsrcdirs .\nprogs many\nbench many 7\nbench many 110\n"

        def distance(text):
            rows = [line.split("\t") for line in self.crunch(text, "--dump", "layout").stdout.splitlines()]
            offsets = [int(row[1]) for row in rows if row[4] in recorded]
            return max(offsets) - min(offsets)
        self.write("box.conf", config)
        self.call(CRUNCHGEN, "profile", "box.conf")
        lines = (self.dir / "box.profile").read_text().splitlines()
        self.assertEqual(lines[:3], ["crunchgen profile 1", "", "program many 2"])
        self.assertEqual([line for line in lines if line.split()[-1:] in (["main"], ["f7"], ["f8"], ["f110"])],
                         ["1 f110", "1 f7", "2 main"])
        recorded = [line.split(":")[1] for line in lines if ":pad." in line]
        self.assertEqual(len(recorded), 2)
        self.assertGreater(distance(config), 65536)
        self.write("many.c", source.replace("volatile int sink;", "volatile int sink, added;"))
        self.assertLess(distance(config + "profile box.profile\n"), 65536)
        self.assertEqual(self.call("./box", "many", "8").stdout, "in f8\n")

        self.call(CRUNCHGEN, "profile", "box.conf", "--", "sh", "-c", "many 9 | cat; many 9")
        self.assertIn("2 f9", (self.dir / "box.profile").read_text().splitlines())
        self.assertIn("status 4", self.call(CRUNCHGEN, "profile", "box.conf", "--", "sh", "-c", "exit 4", status=1).stderr)

    def test_profile_of_a_program_that_outlives_the_command(self):
        self.write("late.c", """#include <fcntl.h>
            #include <unistd.h>
            int main(void) { close(open("started", O_WRONLY)); char c;
                return read(open("go", O_RDONLY), &c, 1) + write(1, "survived", 8); }""")
        self.write("box.conf", "cc musl-gcc\nsrcdirs .\nprogs late\n")
        done = self.call("sh", "-c", 'mkfifo started go; "$0" profile box.conf -- sh -c "late & cat started" && '
                         'timeout 20 sh -c "echo >go"', CRUNCHGEN)
        self.assertEqual(done.stdout, "survived")
        self.assertIn("1 main", (self.dir / "box.profile").read_text().splitlines())


main()
