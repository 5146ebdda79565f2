"""Measuring any commands, statistics on files of times, the output forms and baselines."""
import csv
import json
import os
import re
import statistics
import xml.etree.ElementTree

from harness import CRUNCHBENCH, CRUNCHGEN, main
from results import BenchCase


class Measuring(BenchCase):
    def order(self, *options):
        """The order in which three commands were run."""
        log = self.write("log", "")
        self.bench("compare", "--counters", "none", *options,
                   *(f"sh -c 'printf {letter} >> log'" for letter in "abc"))
        return log.read_text()

    def test_rounds_are_shuffled_by_the_seed_after_the_warm_up(self):
        order = self.order("-n", "12", "-w", "2", "--seed", "7")
        rounds = re.findall("...", order)
        self.assertEqual([sorted(one) for one in rounds], [list("abc")] * 14)
        self.assertGreater(len(set(rounds)), 3)
        self.assertEqual(self.order("-n", "12", "-w", "2", "--seed", "7"), order)
        self.assertNotEqual(self.order("-n", "12", "-w", "2", "--seed", "8"), order)

    def test_samples_agree_with_the_table(self):
        result = self.bench("compare", "-n", "21", "--samples", "out", "true", "ls /")
        times = [[float(line) for line in (self.dir / f"out/{n}.dat").read_text().splitlines()]
                 for n in (1, 2)]
        for row, own in zip(result.rows("wall"), times, strict=True):
            self.assertEqual(row["N"], 21)
            self.assertAlmostEqual(row["Median"], statistics.median(own), 2)
            self.assertAlmostEqual(row["Stddev"], statistics.stdev(own), 2)
        self.assertAlmostEqual(result.row("ratios")["ratio"],
                               statistics.median(b / a for a, b in zip(*times)), 4)

    def test_usage_is_each_childs_own(self):
        result = self.bench("compare", "-n", "3", "-w", "0",
                            "dd if=/dev/zero of=/dev/null bs=20M count=1", "true")
        big, small = result.rows("resources")
        self.assertGreater(big["peak KiB"], 20000)
        self.assertLess(small["peak KiB"], 10000)

    def test_no_shell_pinning_and_environment(self):
        cpu = min(os.sched_getaffinity(0))
        self.write("probe", '#!/bin/sh\n{ printf "%s\\n" "$1,$KEPT,$LOST,$SET"; grep Cpus_allowed_list '
                   "/proc/self/status; } > seen\n").chmod(0o755)
        self.bench("compare", "-n", "1", "--cpu", cpu, "--env", "KEPT", "--env", "SET=a\nb\\n",
                   "./probe '$HOME *'", env={"KEPT": "1", "LOST": "2"})
        self.assertEqual((self.dir / "seen").read_text(),
                         f"$HOME *,1,,a\nb\\n\nCpus_allowed_list:\t{cpu}\n")

    def test_prepare_runs_before_each_run(self):
        self.bench("compare", "-n", "3", "--prepare", "mkdir made", "rmdir made")

    def test_statuses(self):
        message = self.refused("compare", "true", "ls nonesuch")
        self.assertIn("'ls nonesuch' exited with status 2", message)
        self.assertIn("No such file", message)
        self.assertIn("only in the first warm-up round", self.refused("compare", "-w", "0", "false"))
        self.bench("compare", "-n", "1", "--status", "false=1", "true", "false")
        self.bench("compare", "-n", "1", "--status", "any", "true", "false")
        self.assertIn("signal 9", self.refused("compare", "--status", "any", "sh -c 'kill -9 $$'"))
        self.assertIn("no such executable", self.refused("compare", "nonesuch"))

    def test_a_command_is_not_guessed_at(self):
        self.assertIn("a quote is not closed in: echo 'a b", self.refused("compare", "echo 'a b"))
        self.assertIn("a command is empty", self.refused("compare", " "))

    def test_a_timeout_ends_the_commands_children(self):
        message = self.refused("compare", "--timeout", "1",
                               "sh -c 'sleep 100 & echo $! > pid; wait'")
        self.assertIn("timeout", message)
        self.assertFalse(os.path.exists(f"/proc/{int((self.dir / 'pid').read_text())}"))

    def test_a_counter_appears_or_is_said_to_be_skipped(self):
        result = self.bench("compare", "-n", "5", "--counters", "page-faults", "true")
        row = result.row("resources")
        if "counters" in result.facts:
            self.assertNotIn("page-faults", row)
        else:
            self.assertAlmostEqual(row["page-faults"], row["minor faults"], delta=15)

    def test_bad_options(self):
        for options in (["-n", "0"], ["-n", "1.5"], ["-c", "100"], ["--timeout", "nan"],
                        ["--status", "x"], ["--peer", "a=b"]):
            self.assertIn("usage:", self.refused("compare", *options, "true", status=2))
        self.assertIn("only 1", self.refused("compare", "--reference", "2", "true"))
        self.refused("compare", "--json", "missing/out.json", "touch ran")
        for one, other in (("out", "./out"), ("-", "/dev/stdout")):
            self.assertIn("two outputs",
                          self.refused("compare", "--json", one, "--csv", other, "touch ran"))
        self.assertFalse((self.dir / "ran").exists())

    def test_a_wrong_command_line_is_told_its_fault(self):
        for words, cause in (("comapre a b", "'comapre' is neither a config nor"),
                             ("watch x", "extra operand 'x'"), ("export a", "operand is missing"),
                             ("compare --counters cycles,cylces true", "no event 'cylces'")):
            self.assertIn(cause, self.refused(*words.split(), status=2))

    def test_crunchgen_hands_over(self):
        self.assertIn("Median", self.call(CRUNCHGEN, "bench", "compare", "-n", "2", "true").stdout)


class Files(BenchCase):
    def times(self, name, scale=1):
        self.write(name, "".join(f"{scale * (100 + n * n % 7)}\n" for n in range(11)))
        return name

    def test_agrees_with_ministat(self):
        self.times("a")
        self.write("b", "".join(f"{110 + n * n % 7}\n" for n in range(11)))
        theirs = self.call("ministat", "-A", "a", "b").stdout
        result = self.bench("stat", "a", "b")
        for mark, row in zip("x+", result.rows("wall")):
            line = re.search(rf"^[{mark}] +11 (.*)", theirs, re.M)[1]
            for value, column in zip(line.split(), ("Min", "Max", "Median", "Mean", "Stddev")):
                self.assertAlmostEqual(row[column], float(value), 4)
        gap, reach = re.search(r"(\S+) \+/- (\S+)", theirs).groups()
        self.assertAlmostEqual(result.row("ratios")["mean difference us"], float(gap), 3)
        self.assertAlmostEqual(result.row("ratios")["+/- us"], float(reach), 3)

    def test_plot_and_verdicts(self):
        text = self.call(CRUNCHBENCH, "stat", self.times("a"), self.times("b"),
                         self.times("c", 2)).stdout
        self.assertRegex(text, r"(?m)^\+-{74}\+$")
        self.assertRegex(text, r"(?m)^\+ .* no difference shown .* b$")
        self.assertRegex(text, r"(?m)^\* +2\.000 .* slower .* c$")

    def test_a_name_goes_to_the_next_operand(self):
        self.times("a")
        self.times("b")
        for words, names in (("a --name B b", "aB"), ("--name A a b", "Ab"),
                             ("--name A --name B a b", "AB"), ("a b --name A --name B", "AB")):
            rows = self.bench("stat", *words.split()).rows("wall")
            self.assertEqual([row["command"] for row in rows], list(names), words)

    def test_untidy_and_bad_times(self):
        self.write("untidy", b"\xef\xbb\xbf1\r\n\r\n# note\r\n\t2\tmore\r\n6")
        self.assertEqual(self.bench("stat", "untidy").row("wall")["Mean"], 3)
        for text in ("1\nx\n", "1\n-2\n", "1\nnan\n", "1\n2us\n"):
            self.write("bad", text)
            self.assertIn("bad:2:", self.refused("stat", "bad"))
        self.assertIn("longer than", self.refused("stat", "/dev/zero"))

    def test_names_stay_text_in_every_form(self):
        name = '=<script>"a",|b|\x1b'
        self.call(CRUNCHBENCH, "stat", "--name", name, self.times("a"), "--json", "j")
        shown = self.call(CRUNCHBENCH, "report", "j", "--csv", "c", "--runs", "r", "--html", "h",
                          "--markdown", "m").stdout
        self.assertNotIn("\x1b", shown)
        with open(self.dir / "c", newline="") as file:
            self.assertEqual([row["command"] for row in csv.DictReader(file)], ["'" + name])
        self.assertEqual(len((self.dir / "r").read_text().splitlines()), 12)
        self.assertIn(r'\<script\>"a",\|b\|', (self.dir / "m").read_text())
        page = (self.dir / "h").read_text()
        self.assertNotRegex(page, "<script|src=|href=")
        xml.etree.ElementTree.fromstring(re.search("<svg.*</svg>", page, re.S)[0])

    def test_baseline(self):
        self.call(CRUNCHBENCH, "stat", self.times("a"), "--json", "saved")
        saved = (self.dir / "saved").read_text()
        self.bench("stat", self.times("a", 1.03), "--baseline", "saved")
        self.bench("stat", self.times("a", 1.5), "--baseline", "saved", "--threshold", "60")
        done = self.call(CRUNCHBENCH, "stat", "a", "--baseline", "saved", "--json", "./saved",
                         status=3)
        self.assertIn("REGRESSION", done.stdout)
        self.assertEqual((self.dir / "saved").read_text(), saved)
        done = self.call(CRUNCHBENCH, "stat", self.times("b"), "--baseline", "saved", status=1)
        self.assertIn("none of these", done.stderr)

    def test_damaged_results(self):
        whole = {"format": "crunchbench", "version": 1, "sections": []}
        for text, cause in (("{", "not a result"), ("[]", "not a result"),
                            (json.dumps({**whole, "version": 2}), "version 2")):
            self.write("bad", text)
            self.assertIn(cause, self.refused("report", "bad"))
        whole["sections"] = [
            3, {"kind": "table", "columns": [1, {"part": 1, "decimals": 1e9}], "rows": [[], {}]},
            {"kind": "samples", "plotted": True, "series": [{}, {"wall_us": [0, "x", -1e308]}]},
            {"kind": "pages", "page_size": -1, "maps": [{"pages": 1e18, "read": [-1, 5, 1e99]}]}]
        self.write("odd", json.dumps(whole))
        self.call(CRUNCHBENCH, "report", "odd", "--html", "h", "--csv", "c", "--markdown", "m")


if __name__ == "__main__":
    main()
