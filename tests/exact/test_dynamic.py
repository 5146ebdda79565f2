"""With libs_so the binary is dynamic, and each program is still itself."""
from harness import Case, main

PROGRAM = r"""#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
__thread int local = N; int shared = N; FILE **out = &stdout; int (*put)(const char *) = puts;
__attribute__((constructor)) static void first(void) { printf("+%d ", N); }
__attribute__((destructor)) static void last(void) { printf("-%d", N); }
int main(int argc, char **argv) {
    fprintf(*out, "%d %d %.0f %s ", local, shared, cbrt(argc * 8), getenv("WORD")); put(argv[0]); errx(3, "bye");
}"""


class Dynamic(Case):
    def test_programs_stay_apart(self):
        for number, name in enumerate("ab", 1):
            self.write(f"{name}.c", f"#define N {number}\n{PROGRAM}")
        self.crunch("srcdirs .\nprogs a b\nlibs_so -lm\n")
        self.assertIn("libm.so", self.call("readelf", "-d", "box").stdout)
        for n, name in enumerate("ab", 1):
            done = self.call("./box", name, status=3, env={"WORD": "w"})
            self.assertEqual((done.stdout, done.stderr), (f"+{n} {n} {n} 2 w {name}\n-{n}", f"{name}: bye\n"))

    def test_exceptions(self):
        self.write("a/main.cc", "#include <iostream>\n#include <stdexcept>\nint main() { try { throw "
                   'std::runtime_error("thrown"); } catch (std::exception &e) { std::cout << e.what(); } }')
        self.crunch("srcdirs .\nprogs a\nlibs_so -lm\n")
        self.assertEqual(self.call("./box", "a").stdout, "thrown")

    def test_a_library_may_not_call_back(self):
        self.write("lib.c", "int hook(void); int call(void) { return hook(); }")
        self.call("gcc", "-shared", "-fpic", "lib.c", "-o", "libcall.so")
        self.write("a.c", "int call(void); int hook(void) { return 0; } int main(void) { return call(); }")
        message = self.crunch("srcdirs .\nprogs a\nlibs_so -L. -lcall\n", status=1).stderr
        self.assertIn("libcall.so would use 'hook'", message)

    def library(self, name, text):
        self.write(f"{name}.c", text)
        self.call("gcc", "-shared", "-fpic", f"{name}.c", "-o", f"lib{name}.so")

    def test_flags_for_the_loader(self):
        self.library("noisy", 'int puts(const char *); __attribute__((constructor)) void f(void) { puts("loaded"); }')
        self.write("a.c", "int main(void) { return 0; }")
        config = f"srcdirs .\nprogs a\nldflags -Wl,-rpath,{self.dir},-z,now\nlibs_so -L. -Wl,{{}} -lnoisy\n"
        for flag, said in (("--no-as-needed", "loaded\n"), ("--as-needed", "")):
            self.crunch(config.format(flag))
            self.assertEqual(self.call("./box", "a").stdout, said)
        self.assertIn("NOW", self.call("readelf", "-d", "box").stdout)

    def test_what_all_programs_would_share_must_agree(self):
        for name in ("one", "two"):
            self.library(name, f"int f(void) {{ return {len(name)}; }}")
        for name in "ab":
            self.write(f"{name}.c", "int f(void); int main(void) { return f(); }")
        self.write("c.c", '#include <dlfcn.h>\nint main(void) { return !dlsym(0, "main"); }')
        for lines, cause in (("progs a b\nspecial a lib -lone\nspecial b lib -ltwo", "another program's"),
                             ("progs a b\nlibs -lone\nspecial a lib -Wl,-rpath,/a\nspecial b lib -Wl,-rpath,/b",
                              "different run paths"),
                             ("progs c\nldflags -rdynamic", "cannot export its symbols")):
            self.assertIn(cause, self.crunch(f"srcdirs .\n{lines}\nlibs_so -L. -lm\n", status=1).stderr)


main()
