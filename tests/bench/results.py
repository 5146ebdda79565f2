"""Runs crunchbench and reads its JSON."""
import json

from harness import CRUNCHBENCH, Case


class Result:
    def __init__(self, text):
        self.data = json.loads(text)
        self.facts = self.data["facts"]
        self.notes = " ".join(section["text"] for section in self.sections("note"))
        self.series = [one for section in self.sections("samples") for one in section["series"]]

    def sections(self, kind):
        return [section for section in self.data["sections"] if section["kind"] == kind]

    def rows(self, table):
        return [row for section in self.sections("table") if section["id"] == table
                for row in section["rows"]]

    def row(self, table, **cells):
        (found,) = [row for row in self.rows(table) if cells.items() <= row.items()]
        return found


class BenchCase(Case):
    def bench(self, command, *args, **options):
        return Result(self.call(CRUNCHBENCH, command, "--json", "-", *args, **options).stdout)

    def refused(self, *args, status=1):
        """Returns the message of a run that must fail and print no result."""
        done = self.call(CRUNCHBENCH, *args, status=status)
        self.assertEqual(done.stdout, "")
        return done.stderr
