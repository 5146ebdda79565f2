"""Odd characters in paths and names stay text through build, install and image."""
import tarfile

from harness import CRUNCHGEN, Case, main

ODD = ["two words", "żółć-日本", "$HOME$(touch pwned)`touch pwned`", "it's \"quoted\"",
       "a;b&c|d*?[e]", "<b>&amp;", "back\\slash\\", "#%s:=,@(x)", "a..b"]
PROGRAM = """#include <stdio.h>
#include "word.h"
int main(int argc, char **argv) { return printf("%s %s\\n", WORD, argv[argc - 1]) < 0; }"""


def quote(word):
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Paths(Case):
    def test_through_build_install_and_image(self):
        for odd in ODD:
            with self.subTest(odd):
                self.check(self.dir / odd, odd)
        self.assertEqual(list(self.dir.rglob("pwned")), [])

    def check(self, top, odd):
        box, program, link = f"{odd} box", f"{odd} program", f"{odd} link"
        self.write(top / odd / f"{program}.c", PROGRAM)
        self.write(top / odd / "word.h", '#define WORD "old"')
        self.write(top / "object.c", "int main(void) { return 7; }")
        self.call("musl-gcc", "-c", "object.c", "-o", f"{odd}.o", cwd=top)
        self.call("ar", "rc", f"{odd}.a", f"{odd}.o", cwd=top)
        self.write(top / f"{box}.conf", f"""
            cc musl-gcc
            srcdirs {quote(odd)}
            progs {quote(program)} object
            ln {quote(program)} {quote(link)}
            alias alias {quote(program)} {quote(odd)}
            special {quote(program)} dir {quote(odd)}
            special object objpaths {quote(odd + ".o")}
            special object lib {quote(odd + ".a")}""")
        self.call(CRUNCHGEN, "build", f"{box}.conf", cwd=top)
        # The compiler's list of headers has to be read back rightly too.
        self.write(top / odd / "word.h", '#define WORD "new"')
        self.call(CRUNCHGEN, "build", f"{box}.conf", cwd=top)
        self.assertEqual(self.call(top / box, "--list").stdout.splitlines(),
                         [program, "object", link, "alias"])
        self.assertEqual(self.call(top / box, "alias").stdout, f"new {odd}\n")
        self.call(top / box, "object", status=7)

        self.call(CRUNCHGEN, "install", "-st", box, f"{odd} root", cwd=top)
        self.assertEqual(self.call(top / f"{odd} root" / odd / link, "x").stdout, "new x\n")

        self.call(CRUNCHGEN, "image", "-o", f"{odd}.tar", "-a", f"{odd}.o:/{odd}/", box, cwd=top)
        with tarfile.open(top / f"{odd}.tar") as tar:
            self.assertEqual(tar.extractfile(f"rescue/{link}").read(), (top / box).read_bytes())
            self.assertTrue(tar.getmember(f"{odd}/{odd}.o").isfile())

    def test_the_binary_replaces_no_config_or_source(self):
        files = {"src/tool.c": "int main(void) { return 0; }", "more": "srcdirs src\nprogs tool\n"}
        for name, text in files.items():
            self.write(name, text)
        for name, text in files.items():
            self.assertIn(f"{name}: the binary would replace",
                          self.crunch("include more\n", "-o", name, status=1).stderr)
            self.assertEqual((self.dir / name).read_text(), text)
        self.assertIn("--work needs", self.crunch("include more\n", "--work=", status=2).stderr)

    def test_a_bad_option_is_named(self):
        self.assertIn("--dump emit: expected capture", self.crunch("", "--dump=emit", status=2).stderr)
        self.assertIn("crunchgen build: invalid option", self.crunch("", "-x", status=2).stderr)

    def test_names_that_would_leave_the_install_folder_are_refused(self):
        self.write("src/tool.c", "int main(void) { return 0; }")
        for line in ("ln tool ../escape", "ln tool ..", "ln tool /etc/escape", "progs ../src/tool",
                     "alias a/b tool x", "special tool dir ../up", "special tool dir bin/../..",
                     "special tool dir " + "x" * 256, "special tool dir " + "x/" * 2048):
            with self.subTest(line):
                errors = self.crunch(f"srcdirs src\nprogs tool\n{line}\n", status=1).stderr
                self.assertIn("box.conf:3:", errors)


if __name__ == "__main__":
    main()
