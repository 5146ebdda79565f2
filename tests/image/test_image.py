"""crunchgen image, checked with GNU cpio, Python's tarfile and the compressors' own tools."""
import os
import random
import tarfile

from harness import CRUNCHGEN, main
from standin import StandinCase


class Image(StandinCase):
    def setUp(self):
        super().setUp()
        self.standin("bin/sh", "sbin/init", "bin/cat", "bin/-sh")

    def image(self, output, *arguments, **options):
        return self.call(CRUNCHGEN, "image", "-o", output, *arguments, "box", **options)

    def members(self, *arguments, **options):
        self.image("root.tar", *arguments, **options)
        tar = self.enterContext(tarfile.open(self.dir / "root.tar"))
        self.read = lambda name: tar.extractfile(name).read()
        return {member.name: member for member in tar}

    def test_default_contents(self):
        members = self.members(umask=0o077)
        self.assertEqual(list(members), [
            "bin", "bin/sh", "dev", "dev/console", "dev/null", "etc", "init", "mnt", "proc",
            "rescue", "rescue/box", "rescue/cat", "rescue/init", "rescue/sh", "root", "run", "sys",
            "tmp"])
        self.assertEqual({(m.uid, m.gid, m.mtime) for m in members.values()}, {(0, 0, 0)})
        console = members["dev/console"]
        self.assertEqual((console.ischr(), console.devmajor, console.devminor), (True, 5, 1))
        self.assertEqual([members[name].mode for name in ("tmp", "rescue", "rescue/box")],
                         [0o1777, 0o755, 0o755])
        self.assertEqual(members["init"].linkname, "rescue/init")
        for name in ("init", "bin/sh", "rescue/cat"):
            self.assertEqual(self.read(name), (self.dir / "box").read_bytes())

    def test_tree_and_mode(self):
        members = self.members("--tree", "--mode", "4755")
        self.assertNotIn("rescue", members)
        self.assertEqual([(members[name].islnk(), members[name].linkname) for name in ("init", "sbin/init", "bin/sh")],
                         [(False, "sbin/init"), (True, "bin/box"), (True, "bin/box")])
        self.assertEqual(members["bin/box"].mode, 0o4755)

    def test_without_init_or_shell(self):
        self.standin("bin/dash")
        self.assertEqual(self.members()["bin/sh"].linkname, "../rescue/dash")
        self.assertTrue(self.read("init").startswith(b"#!/bin/sh\n"))
        self.standin("bin/cat", cc=["cc"])
        warnings = self.image("a.cpio").stderr
        self.assertIn("the image has no /init", warnings)
        self.assertIn("it is dynamic, and the image lacks /lib", warnings)

    def test_the_name_chooses_format_and_compression(self):
        self.image("plain.cpio")
        self.image("plain.tar")
        self.assertEqual((self.dir / "plain.cpio").read_bytes()[:6], b"070701")
        for name, tool, plain in [
                ("a.cpio.gz", "gzip", "cpio"), ("a.cpio.xz", "xz", "cpio"),
                ("a.cpio.zst", "zstd", "cpio"), ("initrd.img", "gzip", "cpio"),
                ("a.tar.gz", "gzip", "tar"), ("a.tgz", "gzip", "tar"), ("a.tar.xz", "xz", "tar"),
                ("a.tar.zst", "zstd", "tar")]:
            self.image(name)
            unpacked = self.call(tool, "-dc", input=(self.dir / name).read_bytes(), text=False)
            self.assertEqual(unpacked.stdout, (self.dir / f"plain.{plain}").read_bytes(), name)
        self.assertIn("CRC32", self.call("xz", "--list", "a.cpio.xz").stdout)
        self.assertEqual((self.dir / "a.cpio.gz").read_bytes()[4:8], bytes(4), "gzip's date")
        self.assertIn("end it in .cpio", self.image("a.tar.bz2", status=1).stderr)

    def test_additions(self):
        self.write("overlay/etc/motd", "hello").chmod(0o640)
        self.write("overlay/tmp/x", "")
        (self.dir / "overlay/etc/link").symlink_to("/nowhere")
        self.write("a:b", "script").chmod(0o755)
        members = self.members("-a", "overlay/", "-a", "a:b:/init", "-a", "a:b", "-a", "a:b:/etc",
                               "-a", "a:b:opt/", "-a", "overlay/etc:/usr/c:d")
        for name in ("init", "a:b", "etc/a:b", "opt/a:b"):
            self.assertEqual((self.read(name), members[name].mode), (b"script", 0o755))
        self.assertEqual((self.read("usr/c:d/motd"), members["etc/motd"].mode), (b"hello", 0o640))
        self.assertEqual((members["etc/link"].linkname, members["tmp"].mode), ("/nowhere", 0o1777))

    def test_odd_names_and_hard_links_survive_both_formats(self):
        names = ["é ü", "$(x);'\"<b>", "new\nline", "n" * 255, os.fsdecode(b"\xff"), "-"]
        data = random.Random(1).randbytes(100_001)
        self.write("first", data)
        (self.dir / "files").mkdir()
        for name in names:
            os.link(self.dir / "first", self.dir / "files" / name)
        for kind, unpack in [("cpio", ["cpio", "-idF"]), ("tar", ["tar", "-xf"])]:
            self.image(f"a.{kind}", "--add", "files:/files")
            self.assertLess((self.dir / f"a.{kind}").stat().st_size, 2 * len(data))
            (self.dir / kind).mkdir()
            wanted = {"cpio": "files/*", "tar": "files"}[kind]
            self.call(*unpack, f"../a.{kind}", wanted, cwd=self.dir / kind, errors="replace")
            for name in names:
                self.assertEqual((self.dir / kind / "files" / name).read_bytes(), data)

    def test_bytes_depend_on_no_date_order_or_locale(self):
        for folder, order in [("one", "aéc"), ("two", "céa")]:
            for index, name in enumerate(order):
                os.utime(self.write(f"{folder}/{name}", name), (index, index))
        for kind in ("cpio.gz", "cpio.xz", "tar.zst"):
            self.image(f"1.{kind}", "-a", "one", env={"LC_ALL": "C", "TZ": "UTC"})
            self.image(f"2.{kind}", "-a", "two", env={"LC_ALL": "C.UTF-8", "TZ": "JST-9"})
            self.call("cmp", f"1.{kind}", f"2.{kind}")

    def test_source_date_epoch(self):
        members = self.members("-a", "standin/main.c", env={"SOURCE_DATE_EPOCH": "1700000000"})
        self.assertEqual({member.mtime for member in members.values()}, {1700000000})
        for bad in ("yesterday", "-1", "4294967296"):
            failed = self.image("a.cpio", env={"SOURCE_DATE_EPOCH": bad}, status=1)
            self.assertIn("SOURCE_DATE_EPOCH", failed.stderr)

    def test_image_inside_an_added_folder_does_not_hold_itself(self):
        self.members("-a", ".:/all")
        self.assertNotIn("all/root.tar", self.members("-a", ".:/all"))

    def test_bad_additions_keep_the_old_image(self):
        self.image("a.cpio")
        old = (self.dir / "a.cpio").read_bytes()
        self.write("file", "")
        os.truncate(self.write("huge", ""), 1 << 32)
        for addition, message in [
                ("absent:/x", "absent: cannot add it to the image: No such file"),
                ("file:/../x", "not a path inside the image"),
                ("file:/bin/sh/x", "/bin/sh is already there, and is not a folder"),
                ("file:/rescue/box", "would replace the binary"),
                ("file:/TRAILER!!!", "would end a cpio archive"),
                ("a.cpio", "would replace this input"),
                ("/proc/self/status", "its size changed"),
                ("huge", "no file of 4 GiB or more")]:
            self.assertIn(message, self.image("a.cpio", "--add", addition, status=1).stderr)
        self.assertEqual((self.dir / "a.cpio").read_bytes(), old)
        self.assertEqual(list(self.dir.glob(".crunch*")), [])

    def test_never_replaces_its_binary(self):
        self.standin("bin/sh", output="box.img")
        self.assertIn("no earlier output",
                      self.call(CRUNCHGEN, "image", "-o", "./box.img", "box.img", status=1).stderr)

    def test_full_disk_keeps_the_old_image(self):
        self.write("noise", random.Random(1).randbytes(200_000))
        for name in ("a.cpio", "a.cpio.gz", "a.cpio.xz", "a.tar.zst"):
            done = self.on_small_disk("128k", """
                "$1" image -o old.cpio box && cp old.cpio "disk/$2"
                "$1" image -o "disk/$2" -a noise box || echo "status $?"
                cmp old.cpio "disk/$2" && echo old; ls -A disk""", CRUNCHGEN, name)
            self.assertEqual(done.stdout, f"status 1\nold\n{name}\n")
            self.assertIn(f"{name}: cannot write: No space left on device", done.stderr)


if __name__ == "__main__":
    main()
