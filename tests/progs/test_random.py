"""Seeded random commands, which must print on our programs what they print on GNU's."""
import os
import random
import shlex

from harness import Case, main
from toolsets import FULL, alone, crunched, gnu, shell

ROUNDS = 1500 if FULL else 120
SEED = int(os.environ.get("PROGS_TEST_SEED", 1))


class Random(Case):
    def setUp(self):
        super().setUp()
        self.random = random.Random(SEED)
        self.pick = self.random.choice
        for index in range(8):
            self.write(f"in{index}", self.text("aaabbcAB _:.1\n\n", 40 * index))

    def text(self, alphabet, most, least=0):
        return "".join(self.random.choices(alphabet, k=self.random.randint(least, most)))

    def some(self, *words, most=3):
        return self.random.sample(words, self.random.randint(0, most))

    def input(self):
        return f"in{self.random.randrange(8)}"

    def compare(self, make):
        commands = [make() for _ in range(ROUNDS)]
        script = "".join(f'{command}\ncommand echo "[$?]"; command echo @@@\n'
                         for command in commands)
        self.write("script", script)
        expected, *others = (shell(tools, ". ./script", self.dir).stdout.split(b"@@@\n")
                             for tools in (gnu(), alone(), crunched()))
        self.assertEqual(len(expected), ROUNDS + 1)
        self.assertGreater(sum(part.endswith(b"[0]\n") for part in expected), ROUNDS // 5)
        for name, outputs in zip(("alone", "crunched"), others):
            self.assertEqual(len(outputs), len(expected))
            for command, got, want in zip(commands, outputs, expected):
                with self.subTest(command=command, tools=name):
                    self.assertEqual(got, want)

    def regex(self, extended, depth=0):
        def operator(text):
            return text if extended else "".join("\\" + c if c in "(){}|+?" else c for c in text)

        pieces = []
        for _ in range(self.random.randint(1, 3)):
            atom = self.pick(["a", "b", "ab", "c", "A", " ", ".", "\\.", "[ab]", "[^a]", "[]a]",
                              "[[:upper:]_]", "\\w", "\\S", "\\:", "[[.a.]-c]", None])
            if atom is None:
                atom = "a" if depth else operator("(") + self.regex(extended, 1) + operator(")")
            pieces.append(atom + operator(self.pick(["", "", "", "", "*", "+", "?", "{2}",
                                                     "{0,1}"])))
        text = "".join(pieces)
        if not depth:
            text = self.pick(["", "", "", "^"]) + text + self.pick(["", "", "", "$"])
        if self.random.random() < 0.15:
            text += operator("|") + self.regex(extended, depth)
        return text

    def test_grep(self):
        def make():
            syntax = self.pick(["-E", "-G", "-F"])
            words = ["grep", syntax, *self.some("-i", "-n", "-x", "-h", "-m2", "-A1", "-B2", "-b"),
                     *self.some("-v", "-o", "-c", "-l", "-w", most=1)]
            for _ in range(self.pick([1, 1, 2])):
                words += ["-e", self.text("abA .", 3) if syntax == "-F"
                          else self.regex(syntax == "-E")]
            return shlex.join(words + [self.input() for _ in range(self.pick([1, 2]))])
        self.compare(make)

    def test_tr(self):
        def make():
            def letters(*more):
                return "".join(self.random.choices(
                    ["a", "b", "A", "a-c", "A-C", "\\n", "\\141", " ", "_", ":", *more],
                    k=self.random.randint(1, 3)))
            flags = self.pick(["", "-s", "-d", "-ds", "-c", "-cs", "-cd", "-t"])
            classes = [] if "c" in flags and "d" not in flags else ["[:alpha:]", "[:space:]"]
            sets = [letters("[=a=]", *classes)]
            if flags not in ("-d", "-cd"):
                sets.append(letters("[x*2]") + ("" if "d" in flags else self.pick(["", "[y*]z"])))
            return f"tr {flags} {shlex.join(sets)} <{self.input()}"
        self.compare(make)

    def test_cut(self):
        def make():
            def part():
                low, high = self.random.randint(1, 5), self.random.randint(2, 8)
                return self.pick([f"{low}", f"{low}-", f"-{high}", f"{low}-{high}"])
            ranges = ",".join(part() for _ in range(self.random.randint(1, 3)))
            kind = self.pick(["-b", "-c", "-da -f", "-d: -s -f", "-d' ' -f"])
            return f"cut {kind} {ranges} {self.pick(['', '', '--complement'])} {self.input()}"
        self.compare(make)

    def test_head_tail_and_wc(self):
        def make():
            command = self.pick([f"{tool} -{unit} {sign}{self.pick([0, 1, 2, 5, 20, 300])}"
                                 for tool in ("head", "tail") for unit in "nc"
                                 for sign in ("", "-", "+")] + ["wc", "wc -w", "wc -lm"])
            return self.pick(["{0} {1}", "{0} <{1}", "cat {1} | {0}", "{0} {1} in1"]).format(
                command, self.input())
        self.compare(make)

    def test_printf(self):
        def make():
            letter = self.pick("diuoxXsceEfgG")
            flags = {"s": "-", "c": "-", "d": "-+ 0", "i": "-+ 0", "u": "-0"}.get(letter, "-0#")
            precision = "" if letter == "c" else self.pick(["", ".0", ".3", "."])
            values = ["0", "7", "-12", "0x1f", "010", "'A", "", "123456789012", "1.5", "x"]
            conversion = f"%{self.text(flags, 2)}{self.pick(['', '1', '9'])}{precision}{letter}"
            return "printf " + shlex.join([f"<{conversion}>\\n", *self.some(*values)])
        self.compare(make)

    def test_date(self):
        def make():
            # The clocks of both zones change on some of these days, at 2:00 or 3:00.
            zone = self.pick(["UTC0", "EST5EDT,M3.2.0,M11.1.0", "CET-1CEST,M3.5.0,M10.5.0/3"])
            day = self.pick(["2021-03-14", "2021-03-27", "28 March 2021", "Oct 31, 2021", "11/7/21",
                             "Sat 20211106", "2020-02-29"])
            time = self.pick(["", "1:30", "02:30:15.25", "12:00 am", "23:59 -010", "2:30 UTC+5:30"])
            steps = self.some("1 day", "next month", "3 hours ago", "yesterday", "2 weeks", most=2)
            conversions = [f"%{self.text('-_0^#', 1)}{self.pick(['', '', '1', '7'])}"
                           f"{self.pick([*'aBcCdeGHIjklmNpPrsTuVyYzZ', ':z', '::z', ':::z'])}"
                           for _ in range(4)]
            return f"TZ={zone} date " + shlex.join(["-d", " ".join([day, time, *steps]),
                                                    "+%s " + "|".join(conversions)])
        self.compare(make)

    def test_test(self):
        def expression(depth):
            kind = self.random.randrange(6 if depth else 3)
            if kind == 0:
                return [self.pick(["x", ""])]
            if kind == 1:
                return [self.pick(["-n", "-z", "-e", "-s", "-d"]), self.pick(["in0", "in7", "", "."])]
            if kind == 2:
                numbers = ["0", "-0", "1", "+1", "-2", "10", " 3 "]
                return [self.pick(numbers), self.pick(["=", "!=", "-eq", "-ne", "-lt", "-le", "-gt",
                                                       "-ge"]), self.pick(numbers)]
            if kind == 3:
                return ["!", *expression(depth - 1)]
            if kind == 4:
                return ["(", *expression(0), ")"]
            return [*expression(depth - 1), self.pick(["-a", "-o"]), *expression(depth - 1)]
        self.compare(lambda: "test " + shlex.join(expression(3)))

    def test_chmod(self):
        (self.dir / "folder").mkdir()

        def make():
            def action():
                return self.pick("+-=") + self.pick([self.text("rwxXst", 3), self.pick("ugo")])
            mode = ",".join(self.text("ugoa", 2) + action() + self.pick(["", "", action()])
                            for _ in range(self.pick([1, 1, 2])))
            name = self.pick(["in0", "folder"])
            return (f"umask {self.pick(['022', '077', '0'])}; "
                    f"chmod 0{self.random.randrange(0o10000):04o} {name}; "
                    f"chmod -- {mode} {name}; stat -c %a {name}")
        self.compare(make)

    def test_dd(self):
        def make():
            sizes = self.some(*(f"{key}={self.random.randint(1, 9)}"
                                for key in ("bs", "ibs", "obs", "cbs", "count")), most=4)
            conversions = self.some("sync", "ucase", self.pick(["block", "unblock"]), most=2)
            return " ".join(["dd", f"if={self.input()}", "of=out", "status=noxfer", *sizes,
                             *self.some("seek=2", most=1), *(f"conv={c}" for c in conversions),
                             "2>&1; cat out; rm out"])
        self.compare(make)


if __name__ == "__main__":
    main()
