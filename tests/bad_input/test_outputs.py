"""No output replaces an input or a user's file, shows a secret, or leaves a temporary behind."""
import os
import signal

from harness import CRUNCHBENCH, CRUNCHGEN, Case, main


class Outputs(Case):
    def setUp(self):
        super().setUp()
        self.write("src/p.c", '#include "v.h"\nint f(void); int main(void) { return f(); }\n')
        self.write("src/v.h", "\n")
        self.write("f.c", "int f(void) { return 0; }")
        self.call("sh", "-ec", "cc -c f.c; ar rc libf.a f.o; tar -czf mine.tar.gz f.c; cp /bin/true mine")
        self.crunch("libc musl\nsrcdirs src\nlibs libf.a\nprogs p\nbench p\n")

    def test_each_command(self):
        self.call(CRUNCHBENCH, "compare", "-n", "2", "--json", "old.json", "true")
        build = [CRUNCHGEN, "build", "--work", "box.work", "box.conf", "-o"]
        for *command, victim in ([*build, "src/v.h"], [*build, "libf.a"], [*build, "mine"],
                                 [CRUNCHGEN, "profile", "box.conf", "-o", "box.conf"],
                                 [CRUNCHGEN, "profile", "box.conf", "-o", "box"],
                                 [CRUNCHGEN, "record", "true", "-o", "f.c"],
                                 [CRUNCHGEN, "image", "box", "-o", "mine.tar.gz"],
                                 [CRUNCHGEN, "-c", "src/p.c"], [CRUNCHGEN, "-m", "f.c"],
                                 [CRUNCHBENCH, "report", "old.json", "--json", "old.json"],
                                 *([CRUNCHBENCH, "report", "old.json", f"--{form}", "f.c"]
                                   for form in ("json", "csv", "markdown", "html"))):
            before = (self.dir / victim).read_bytes()
            if command[1] == "record":
                command = [CRUNCHGEN, "record", "-o", victim, "--", "true"]
            else:
                command += [victim, "box.conf"] if command[1].startswith("-") else [victim]
            self.assertIn(victim, self.call(*command, status=1).stderr)
            self.assertEqual((self.dir / victim).read_bytes(), before, command)

    def test_earlier_outputs_are_replaced(self):
        for _ in range(2):
            self.call(CRUNCHGEN, "profile", "-q", "box.conf")
            for name in ("i.cpio", "i.tar.zst", "i.img", "i.cpio.xz"):
                self.call(CRUNCHGEN, "image", "-q", "-o", name, "box")
            self.call(CRUNCHBENCH, "compare", "-n", "2", "--json", "j", "--csv", "c", "--markdown", "m",
                      "--html", "h", "--samples", "s", "true")

    def test_a_work_folder_is_not_taken_from_the_user(self):
        self.call(CRUNCHGEN, "profile", "-q", "box.conf")
        for name in set(os.listdir(self.dir / "box.work")) - {"lock"}:
            if not name.endswith((".log", ".unstripped")):
                self.write(f"mine-{name}/{name}", "mine")
                self.assertIn("no work folder", self.call(CRUNCHGEN, "build", "--work", f"mine-{name}", "box.conf", status=1).stderr)

    def test_an_image_is_as_private_as_its_files(self):
        for file_mode, folder_mode, wanted in ((0o644, 0o755, 0o644), (0o600, 0o755, 0o600), (0o644, 0o700, 0o600)):
            self.write("o/ssh/key", "key").chmod(file_mode)
            (self.dir / "o/ssh").chmod(folder_mode)
            self.call(CRUNCHGEN, "image", "-q", "-o", "i.cpio", "--add", "o", "box", umask=0o022)
            self.assertEqual((self.dir / "i.cpio").stat().st_mode & 0o777, wanted)

    def test_a_pipe_is_added_by_its_contents(self):
        self.call(CRUNCHGEN, "image", "-q", "-o", "i.tar", "--add", "/dev/stdin:/etc/rc", "box", input="hello")
        self.assertEqual(self.call("tar", "-xOf", "i.tar", "etc/rc").stdout, "hello")

    def test_an_images_name_tells_no_lie(self):
        for name in ("root.squashfs.gz", "root.ext4.img", "root.ext4.img.xz", "root.tar.cpio", "root.gz.xz"):
            self.assertIn("the name says", self.call(CRUNCHGEN, "image", "-o", name, "box", status=1).stderr)
        self.call(CRUNCHGEN, "image", "-q", "-o", "initrd-6.1.img.gz", "box")

    def test_a_signal_leaves_no_temporary_file(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            for command in (["image", "-q", "-o", "out/i.cpio", "box"], ["install", "box", "out"]):
                (self.dir / "out").mkdir(exist_ok=True)
                self.call("strace", "-o", "trace", "-e", f"inject=fchmod:signal={number.name}", CRUNCHGEN, *command,
                          status=-number, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
                self.assertEqual(os.listdir(self.dir / "out"), [])


main()
