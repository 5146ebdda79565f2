"""How the binary chooses its program, as rescue(8) describes."""
import os
import shutil
import unittest

from harness import CRUNCHGEN, Case, main

SHOW = r"""#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
extern char **environ;
int main(int argc, char **argv) {
    printf("%s|%s|", WHO, program_invocation_short_name);
    for (int i = 0; i < argc; i++) { printf("<%s>", argv[i]); argv[i][0] = argv[i][0]; }
    return argv[argc] || environ != argv + argc + 1 || getauxval(AT_PAGESZ) != 4096;
}"""
LAUNCH = r"""#define _GNU_SOURCE
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
    if (!strcmp(argv[1], "fd")) fexecve(open(argv[2], O_RDONLY), argv + 3, environ);
    else execv(argv[2], argv + 3);
    return 99;
}"""
IDS = r"""#define _GNU_SOURCE
#include <stdio.h>
#include <unistd.h>
__attribute__((constructor)) static void early(void) {
    uid_t r, e, s; gid_t gr, ge, gs;
    getresuid(&r, &e, &s); getresgid(&gr, &ge, &gs);
    printf("%d %d %d %d %d %d", r, e, s, gr, ge, gs);
}
int main(void) { return 0; }"""


class Dispatch(Case):
    cc = "musl-gcc"

    def setUp(self):
        super().setUp()
        for name in ("foo", "bar"):
            self.write(f"src/{name}.c", f'#define WHO "{name}"\n{SHOW}')
        self.write("src/launch.c", LAUNCH)
        self.crunch(f"cc {self.cc}\nsrcdirs src\nprogs foo bar launch\nln foo -special\n"
                    "ln bar [\nalias loud foo -v -v\nspecial bar dir usr/sbin\n")

    def link(self, name, target="box"):
        (self.dir / name).symlink_to(target)
        return f"./{name}"

    def launch(self, path, *argv, how="path", **options):
        return self.call("./box", "launch", how, path, *argv, **options)

    def test_by_name(self):
        for argv, want in (
            ([self.link("foo"), "x"], "foo|foo|<./foo><x>"),
            (["./box", "bar", "x"], "bar|bar|<bar><x>"),
            (["./box", "box", "/any/box", "/bin/bar"], "bar|bar|</bin/bar>"),
            (["./box", "["], "bar|[|<[>"),
            ([self.link("loud"), "x"], "foo|foo|<foo><-v><-v><x>"),
            (["./box", "loud"], "foo|foo|<foo><-v><-v>"),
        ):
            self.assertEqual(self.call(*argv).stdout, want)
        self.assertEqual(self.launch("./box", "-bar").stdout, "bar|-bar|<-bar>")
        self.assertEqual(self.launch("./box", "-special").stdout, "foo|-special|<-special>")
        self.assertEqual(self.launch("./box", "-/bin/bar").stdout, "bar|bar|<-/bin/bar>")
        self.assertEqual(self.launch("./foo", "/bin/bar").stdout, "bar|bar|</bin/bar>")
        self.assertEqual(self.launch("./box", "/bin/foo", how="fd").stdout, "foo|foo|</bin/foo>")
        script = self.write("bar", f"#!{self.dir}/foo\n")
        script.chmod(0o755)
        self.assertTrue(self.call("./bar").stdout.startswith("foo|foo|"))

    def test_by_path(self):
        self.link("foo")
        self.assertEqual(self.launch("./foo", "-su").stdout, "foo|-su|<-su>")
        (self.dir / "sub").mkdir()
        self.link("sub/gfoo", "../foo")
        self.assertEqual(self.call(self.link("dummy", "sub/gfoo")).stdout, "foo|dummy|<./dummy>")
        os.link(self.dir / "box", self.dir / "bar")
        self.assertEqual(self.launch("./bar", "title", how="fd").stdout, "bar|title|<title>")
        self.assertTrue(self.launch("./foo").stdout.startswith("foo|"))
        shutil.copy(self.dir / "box", self.dir / "copy")
        self.assertEqual(self.call("./copy", "copy", "foo", "x").stdout, "foo|foo|<foo><x>")
        self.assertIn("foo\n", self.call("./copy", "--list").stdout)

    def test_unknown_names_and_options(self):
        for argv, name in (([self.link("foo-bar")], "foo-bar"), ([self.link("fo"), "x"], "fo"),
                           (["./box", "nosuch", "foo"], "nosuch"), (["./box", ""], "")):
            done = self.call(*argv, status=127)
            self.assertIn(f"no program '{name}'", done.stderr)
            self.assertEqual(done.stdout, "")
        self.assertIn("'other'", self.launch("./box", "other", "foo", status=127).stderr)
        self.launch("./box", status=127)
        self.assertIn("usage: box", self.call("./box", status=127).stderr)
        self.assertEqual(self.call("./box", "--list").stdout, "foo\nbar\nlaunch\n[\nloud\n")
        for option in ("--list-full", "--list-long"):
            self.assertEqual(self.call("./box", option).stdout,
                             "bin/foo\nusr/sbin/bar\nbin/launch\nusr/sbin/[\nbin/loud\n")
        self.assertIn(" foo bar launch [ loud\n", self.call("./box", "--help").stdout)
        self.call("sh", "-c", "./box --list >/dev/full", status=1)

    def test_no_system_call_and_safe_segments(self):
        self.call(self.cc, "-static", "-o", "alone", "src/foo.c")

        def first_call(*argv):
            trace = self.call("strace", *argv).stderr.splitlines()
            return trace[1].split("(")[0]
        self.assertEqual(first_call(self.link("foo")), first_call("./alone"))
        self.assertEqual(first_call("./box", "foo"), first_call("./alone"))
        headers = [line.split() for line in self.call("readelf", "-lW", "box").stdout.splitlines()]
        flags = [(words[0], "".join(words[6:-1])) for words in headers
                 if words and words[0] in ("LOAD", "INTERP", "GNU_STACK")]
        self.assertEqual(flags, [("LOAD", "RE"), ("LOAD", "RW"), ("GNU_STACK", "RW")])


class DispatchOnGlibc(Dispatch):
    cc = "gcc"


class Valgrind(Case):
    def test_it_has_nothing_to_say(self):
        self.write("a.c", "char big[8192] = { 3 }; int main(int argc, char **argv) { return big[argc - 1]; }")
        self.crunch("cc musl-gcc\nsrcdirs .\nprogs a\n")
        self.assertEqual(self.call("valgrind", "-q", "./box", "a", status=3).stderr, "")


@unittest.skipUnless(os.geteuid() == 0, "making a set-uid file for another user needs root")
class Privileges(Case):
    def test_dropped_unless_marked(self):
        if os.statvfs(self.dir).f_flag & os.ST_NOSUID:
            self.skipTest("the scratch folder is mounted nosuid")
        for name in ("plain", "marked"):
            self.write(f"src/{name}.c", IDS)
        self.write("src/parent.c", "#define _GNU_SOURCE\n#include <unistd.h>\nint main(int c, char **v)"
                   "{ setresuid(5, 6, 6); execv(v[1], v + 1); return 9; }")
        self.crunch("cc musl-gcc\nsrcdirs src\nprogs plain marked parent\nspecial marked privileged\n")
        self.dir.chmod(0o755)
        (self.dir / "box").chmod(0o755)
        self.assertEqual(self.call("./box", "parent", "./box", "plain").stdout, "5 6 6 0 0 0")
        os.chown(self.dir / "box", 7, 8)
        (self.dir / "box").chmod(0o6755)
        self.assertEqual(self.call("./box", "plain", user=5, group=6).stdout, "5 5 5 6 6 6")
        self.assertEqual(self.call("./box", "marked", user=5, group=6).stdout, "5 7 7 6 8 8")
        failed = self.call("strace", "-u", "nobody", "-o", "/dev/null", "-e",
                           "inject=setresuid:error=EPERM", "./box", "plain", status=126)
        self.assertEqual((failed.stdout, "cannot drop" in failed.stderr), ("", True))

    def rights(self, name, *options):
        command = self.call("setpriv", *options, "env", *self.interpreter, "./box", name)
        return {line.split()[0]: line.split()[1:] for line in command.stdout.splitlines()
                if line.startswith(("Uid", "CapPrm", "CapEff"))}

    def test_an_unmarked_program_has_the_rights_of_a_plain_file(self):
        for name in ("plain", "marked"):
            self.write(f"src/{name}.c", '#include <stdio.h>\nint main(void) { FILE *f = fopen("/proc/self/status", "r");'
                       " for (int c; (c = getc(f)) >= 0;) putchar(c); }")
        self.crunch("libc musl\nsrcdirs src\nprogs plain marked\nspecial marked privileged\n")
        self.dir.chmod(0o755)
        self.interpreter = []
        nobody = ["--reuid=65534", "--regid=65534", "--clear-groups"]
        callers = [nobody, [*nobody, "--securebits=+no_setuid_fixup"], ["--securebits=+noroot"], []]
        wanted = [self.rights("plain", *caller) for caller in callers]
        for grant in (["setcap", "cap_dac_read_search,cap_bpf+ep"], ["setcap", "cap_net_raw+p"], ["chmod", "u+s"]):
            self.call("sh", "-c", "cp box new && mv new box")
            self.call(*grant, "box")
            self.assertNotEqual(self.rights("marked", *nobody), wanted[0])
            self.assertEqual([self.rights("plain", *caller) for caller in callers], wanted, grant)

    def test_under_an_interpreter(self):
        """With binfmt_misc's C flag, the emulator starts with the ids that the file grants."""
        self.write("src/plain.c", IDS)
        self.crunch("libc musl\nsrcdirs src\nprogs plain\n")
        self.dir.chmod(0o755)
        os.chown(self.dir / "box", 7, 8)
        (self.dir / "box").chmod(0o6755)
        ids = self.call("setpriv", "--ruid=5", "--euid=7", "--rgid=6", "--egid=8", "--clear-groups",
                        "qemu-x86_64", "./box", "plain")
        self.assertEqual(ids.stdout, "5 5 5 6 6 6")


class Restarts(Case):
    SOURCE = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv, char **envp) {
    static char self[4096];
    char *end = argv[0];
    for (char **word = argv; word == argv + argc || *word; word++)
        if (*word && *word != end) return 3; else if (*word) end += strlen(end) + 1;
    if (getenv("SECOND")) { while (*++argv) printf("%s ", *argv); return 0; }
    setenv("SECOND", "1", 1);
    readlink("/proc/self/exe", argv[0] = self, sizeof self - 1);
    return execv(self, argv);
}"""

    def test_through_proc_self_exe_with_its_strings_end_to_end(self):
        self.write("src/again.c", self.SOURCE)
        self.write("src/other.c", "int main(void) { return 9; }")
        self.crunch("libc musl\nsrcdirs src\nprogs again other\nalias quiet again -q\n")
        self.call(CRUNCHGEN, "image", "-q", "-o", "root.tar", "box")
        self.call("tar", "-xf", "root.tar", "rescue")
        for _ in range(2):
            self.call(CRUNCHGEN, "install", "box", "installed")
        for folder in ("rescue", "installed"):
            self.assertEqual(self.call(f"{folder}/again", "other").stdout, "other ")
            self.assertEqual(self.call(f"{folder}/quiet", "other").stdout, "-q other ")
        self.crunch("libc musl\nsrcdirs src\nprogs other\n")
        self.call(CRUNCHGEN, "install", "box", "installed")
        self.assertEqual(sorted(os.listdir(self.dir / "installed")), ["box", "other"])


main()
