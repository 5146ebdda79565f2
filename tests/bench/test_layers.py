"""Includes under bench/ point one way: from a folder to itself or an earlier one."""
import re
import unittest

from harness import SOURCE, main

TOP = SOURCE / "bench"
LAYERS = "target stats measure result trace builds experiments command".split()


def includes(layer):
    return [(str(path.relative_to(TOP)), name) for path in sorted((TOP / layer).rglob("*.[ch]"))
            for name in re.findall(r'(?m)^#include "(.*)"', path.read_text())]


class Layers(unittest.TestCase):
    def test_every_folder_has_a_place(self):
        self.assertEqual({path.parent.name for path in TOP.glob("*/*.h")}, set(LAYERS))

    def test_no_folder_includes_a_later_one(self):
        for index, layer in enumerate(LAYERS):
            later = (*(f"{name}/" for name in LAYERS[index + 1:]), "../")
            self.assertEqual([pair for pair in includes(layer) if pair[1].startswith(later)], [])

    def test_code_for_the_target_needs_nothing_of_the_tools(self):
        self.assertIn(("target/stop.c", "stop.h"), includes("target"))
        self.assertEqual([pair for pair in includes("target") if "/" in pair[1]], [])


if __name__ == "__main__":
    main()
