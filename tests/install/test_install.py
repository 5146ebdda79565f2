"""crunchgen install."""
import os
import shutil
import subprocess

from harness import CRUNCHGEN, main
from standin import StandinCase

KINDS = ("--hard-links", "--symlinks")


class Install(StandinCase):
    def install(self, *arguments, **options):
        return self.call(CRUNCHGEN, "install", *arguments, **options)

    def files(self, folder):
        top = self.dir / folder
        return sorted(str(path.relative_to(top)) for path in top.rglob("*") if not path.is_dir())

    def version(self, path):
        return self.call(self.dir / path).stdout.strip()

    def test_flat_hard_links_by_default(self):
        self.standin("bin/cat", "sbin/init", "bin/-sh", "bin/[", output="built")
        self.assertEqual(self.install("built", "new/rescue/", umask=0o077).stdout, "")
        self.assertEqual(self.files("new/rescue"), ["[", "box", "cat", "init"])
        status = (self.dir / "new/rescue/cat").lstat()
        self.assertEqual((status.st_nlink, status.st_mode), (4, 0o100755))
        self.assertEqual((self.dir / "built").stat().st_nlink, 1)

    def test_tree_of_relative_symlinks_can_be_moved(self):
        self.standin("bin/cat", "usr/sbin/fsck", "init", "binary/x")
        self.install("-st", "box", "stage")
        (self.dir / "stage").rename(self.dir / "moved")
        for path, text in {"bin/cat": "box", "usr/sbin/fsck": "../../bin/box", "init": "bin/box",
                           "binary/x": "../bin/box"}.items():
            self.assertEqual(os.readlink(self.dir / "moved" / path), text)
            self.assertEqual(self.version(f"moved/{path}"), "1")

    def test_binary_named_like_one_of_its_programs(self):
        self.standin("bin/cat", "sbin/box")
        self.install("-s", "box", "flat")
        self.install("-st", "box", "tree")
        self.assertEqual(self.files("tree"), ["bin/cat", "sbin/box"])
        self.assertEqual((self.version("flat/cat"), self.version("tree/bin/cat")), ("1", "1"))

    def test_dry_run_prints_the_changes_and_makes_none(self):
        self.standin("bin/cat")
        plan = self.install("-n", "box", "out").stdout
        self.assertFalse((self.dir / "out").exists())
        out = self.dir / "out"
        self.assertEqual(plan, f"mkdir {out}\ncopy {out}/box\nlink {out}/cat\n")
        self.standin("bin/ls", version="2")
        self.install("box", "out")
        self.standin("bin/wc", version="3")
        plan = self.install("--dry-run", "box", "out").stdout
        self.assertEqual((self.files("out"), self.version("out/box")), (["box", "ls"], "2"))
        self.assertIn(f"remove {out}/ls\n", plan)
        self.assertEqual(self.install("-v", "box", "out").stdout, plan)

    def test_refuses_others_files_unless_forced(self):
        self.standin("bin/ls", name="other")
        self.install("other", "out")
        self.standin("bin/cat", "bin/ls", "bin/sh", "bin/wc", version="2")
        self.write("out/cat", "mine")
        self.write("outside", "kept")
        (self.dir / "out/sh").symlink_to("../outside")
        for dry in ([], ["-n"]):
            errors = self.install(*dry, "box", "out", status=1).stderr
            for name in ("cat", "ls", "sh"):
                self.assertIn(f"out/{name}: exists, and does not belong to box", errors)
            self.assertIn("--force", errors)
        self.assertEqual(self.files("out"), ["cat", "ls", "other", "sh"])
        self.install("--force", "box", "out")
        self.assertEqual([self.version(f"out/{name}") for name in ("cat", "ls", "sh", "other")],
                         ["2", "2", "2", "1"])
        self.assertEqual((self.dir / "outside").read_text(), "kept")

    def test_never_replaces_a_folder(self):
        self.standin("bin/cat")
        self.write("out/cat/data", "")
        self.assertIn("a folder is in the way", self.install("-f", "box", "out", status=1).stderr)
        self.standin("bin/cat", "bin")
        self.assertIn("both as a name and as a folder",
                      self.install("-t", "box", "tree", status=1).stderr)
        self.assertFalse((self.dir / "tree").exists())

    def test_upgrade_removes_only_its_own_stale_names(self):
        old = self.standin("bin/cat", "opt/tools/gone", "bin/moved", output="old")
        new = self.standin("bin/cat", "sbin/moved", version="2", output="new")
        for before in KINDS:
            for after in KINDS:
                with self.subTest(before=before, after=after):
                    out = self.dir / (before + after)
                    self.install("-t", before, old, out)
                    shutil.copy(old, out / "bin/box.bak")
                    (out / "bin/mine").symlink_to("box")
                    (out / "bin/notes").write_text("")
                    self.install("-t", after, new, out)
                    self.assertEqual(self.files(out), ["bin/box", "bin/box.bak", "bin/cat",
                                                       "bin/mine", "bin/notes", "sbin/moved"])
                    self.assertEqual(self.version(out / "bin/cat"), "2")
                    self.assertEqual((out / "bin/cat").is_symlink(), after == "--symlinks")

    def test_in_place_and_rebuilt_in_place(self):
        for kind in KINDS:
            out = self.dir / kind
            self.write(out / "box.work/log", "")
            self.install(kind, self.standin("bin/cat", "bin/gone", output=out / "box"), out)
            binary = self.standin("bin/cat", "bin/ls", version="2", output=out / "box")
            inode = binary.stat().st_ino
            self.install(kind, binary, out)
            self.assertEqual(self.files(out), ["box", "box.work/log", "cat", "ls"])
            self.assertEqual((self.version(out / "cat"), binary.stat().st_ino), ("2", inode))
            self.assertEqual(self.install("-v", kind, binary, out).stdout, "")

    def test_in_place_among_hard_links_a_symlink_is_the_users(self):
        self.standin("bin/cat")
        (self.dir / "mine").symlink_to("box")
        self.assertEqual(self.install("-v", "box", ".").stdout, f"link {self.dir}/cat\n")

    def test_replaces_a_running_binary(self):
        self.install(self.standin("bin/cat"), "out")
        with subprocess.Popen([self.dir / "out/cat"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as running:
            self.install(self.standin("bin/cat", version="2"), "out")
            self.assertEqual(running.communicate()[0], b"1\n")
        self.assertEqual(self.version("out/cat"), "2")

    def test_two_at_once(self):
        names = [f"bin/name{i}" for i in range(300)]
        binaries = [self.standin(*names, version=v, output=v) for v in "12"]
        runs = [subprocess.Popen([CRUNCHGEN, "install", b, self.dir / "out"]) for b in binaries]
        self.assertEqual([run.wait() for run in runs], [0, 0])
        self.assertEqual((self.dir / "out/box").stat().st_nlink, 301)

    def test_merged_usr(self):
        self.standin("bin/cat", "sbin/init", "opt/x")
        (self.dir / "out/usr/bin").mkdir(parents=True)
        (self.dir / "out/bin").symlink_to("usr/bin")
        (self.dir / "out/sbin").symlink_to("bin")
        for _ in range(2):
            self.install("-st", "box", "out")
            self.assertEqual(os.readlink(self.dir / "out/opt/x"), "../usr/bin/box")
            self.assertEqual(self.version("out/sbin/init"), "1")

    def test_nothing_leads_outside_the_folder(self):
        for folder in ("out", "outside"):
            (self.dir / folder).mkdir()
        (self.dir / "out/sbin").symlink_to(self.dir / "outside")
        for path, message in [("sbin/init", "leads outside"), ("../outside/x", "not a name inside")]:
            self.assertIn(message, self.install("-tf", self.standin(path), "out", status=1).stderr)
        self.assertEqual((os.listdir(self.dir / "outside"), os.listdir(self.dir / "out")),
                         ([], ["sbin"]))

    def test_cross_built_binary(self):
        self.install(self.standin("bin/cat", cc=("arm-linux-gnueabihf-gcc", "-static")), "out")
        self.assertEqual(self.call("qemu-arm", "out/cat").stdout, "1\n")

    def test_set_uid_only_on_request(self):
        self.standin("bin/su").chmod(0o4755)
        self.install("box", "out")
        self.assertEqual((self.dir / "out/su").stat().st_mode, 0o100755)
        self.install("-m", "4711", "box", "out")
        self.assertEqual((self.dir / "out/su").stat().st_mode, 0o104711)
        self.assertIn("not the octal mode", self.install("-m", "u+s", "box", "out", status=2).stderr)

    def test_bad_arguments(self):
        self.standin("bin/cat")
        self.assertIn("not a crunched binary", self.install("/bin/sh", "out", status=1).stderr)
        self.assertIn("Not a directory", self.install("box", "box", status=1).stderr)
        self.install("box", "", status=2)
        self.assertFalse((self.dir / "out").exists())

    def test_full_disk_keeps_the_old_installation(self):
        self.standin("bin/cat", output="old")
        self.standin("bin/ls", version="2", output="new")
        done = self.on_small_disk("256k", """
            "$1" install old disk
            cat /dev/zero >disk/filler || true
            "$1" install new disk || echo "status $?"
            disk/cat; ls -A disk""", CRUNCHGEN)
        self.assertEqual(done.stdout, "status 1\n1\nbox\ncat\nfiller\n")
        self.assertIn("disk/box: cannot write: No space left on device", done.stderr)

    def test_hard_links_across_file_systems_suggest_symlinks(self):
        self.standin("disk/cat")
        done = self.on_small_disk("64k", '"$1" install -t box . || "$1" install -st box .; disk/cat',
                                  CRUNCHGEN)
        self.assertIn("add --symlinks", done.stderr)
        self.assertEqual(done.stdout, "1\n")


if __name__ == "__main__":
    main()
