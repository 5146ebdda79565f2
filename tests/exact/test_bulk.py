"""Bulky initialised data is copied or stays in the file, whichever is cheaper, and reads the same."""
import re

from harness import Case, main

# The pointers into code, constants and variables take 32 bits in an initializer; the far ones cannot.
OWNER = r"""#include <stdio.h>
char scratch[64];
struct row { const char *text; int (*call)(const char *); char *near, *below, *above; long n; };
struct row rows[ROWS] = { [0 ... ROWS - 1] = {
    "row", puts, scratch + 8, scratch - (1L << 30), scratch + (1L << 33), -2 } };
int main(void) {
    for (struct row *r = rows; r < rows + ROWS; r++)
        if (r->call != puts || (long)r->near - (long)scratch != 8 || r->n++ != -2 ||
            (long)scratch - (long)r->below != 1L << 30 || (long)r->above - (long)scratch != 1L << 33)
            return 1;
    return rows[ROWS - 1].call(rows[0].text) < 0;
}"""
PLAIN = """char zeros[40000];
int main(void) { for (int i = 0; i < 40000; i++) if (((volatile char *)zeros)[i]) return 1; }"""


class Bulk(Case):
    def data_in_file(self, rows, others):
        self.write("owner.c", f"#define ROWS {rows}\n{OWNER}")
        names = [f"plain{number}" for number in range(others)]
        for name in names:
            self.write(f"{name}.c", PLAIN)
        self.crunch(f"cc musl-gcc\nsrcdirs .\nprogs owner {' '.join(names)}\n")
        self.assertEqual(self.call("./box", "owner").stdout, "row\n")
        self.call("./box", "plain0")
        segments = self.call("readelf", "-lW", "box").stdout
        return int(re.search(r"LOAD +\S+ \S+ \S+ (\S+) \S+ RW", segments)[1], 16)

    def test_a_little_is_copied_to_spare_many_programs_the_mapping(self):
        self.assertEqual(self.data_in_file(rows=200, others=4), 0)

    def test_it_stays_in_the_file_if_few_would_gain(self):
        self.assertGreaterEqual(self.data_in_file(rows=200, others=1), 200 * 48)

    def test_much_stays_in_the_file_however_many_would_gain(self):
        self.assertGreaterEqual(self.data_in_file(rows=800, others=12), 800 * 48)


main()
