"""The programs must lose no data, whatever the disk or the tree does to them."""
import os
import random
import shlex
import subprocess
import tempfile
from pathlib import Path

from harness import main
from toolsets import (Comparison, alone, crunched, fast_folder, gnu, namespace, populate, shell,
                      snapshot)

DATA = random.Random(1).randbytes(300_000)
WRITERS = ["cp big TARGET", "cat big >TARGET", "dd if=big of=TARGET bs=64k",
           "tee TARGET <big >/dev/null", "head -c 200k big >TARGET", "tail -c 200k big >TARGET",
           "tr a b <big >TARGET", "cut -b 1- big >TARGET", "grep -a '' big >TARGET"]
ODD_NAMES = ["-rf", " ", "a b", "new\nline", "tab\t", "*", "\\", "'\"", "%s%n", "$(x)", "\udcff\udcfe",
             "caf\u00e9", "...", "\x1b[2J", "x" * 255]


class Safety(Comparison):
    def each(self, with_gnu=True):
        """Yields each set of tools, with self.top a fresh tree and $FAR another file system."""
        for tools in ([gnu()] if with_gnu else []) + [alone(), crunched()]:
            with tempfile.TemporaryDirectory(dir=self.dir) as top, \
                    tempfile.TemporaryDirectory(dir=fast_folder()) as far:
                self.tools, self.top, self.far = tools, Path(top), Path(far)
                populate(self.top)
                (self.top / "big").write_bytes(DATA)
                try:
                    yield tools
                finally:
                    # Python's own removal recurses, which the deep trees are too much for.
                    subprocess.run(["rm", "-rf", *self.top.iterdir(), *self.far.iterdir()])

    def sh(self, script, fails=False, **options):
        done = shell(self.tools, script, self.top, env={"FAR": str(self.far)}, **options)
        message = f"{self.tools.name}: {script}\n{done.stderr[-500:]}"
        self.assertEqual(done.returncode != 0, fails, message)
        self.assertTrue(done.stderr or not fails, message)
        return done

    def need_two_file_systems(self):
        if os.stat(fast_folder() or self.dir).st_dev == os.stat(self.dir).st_dev:
            self.skipTest("there is no second file system")

    def injected(self, command, fault, path):
        """The command, with a system call on that path made to go wrong."""
        if subprocess.run(["strace", "-o", "/dev/null", "true"], capture_output=True).returncode:
            self.skipTest("strace is not allowed")
        only = f"-P {path}" if path else ""
        return f"strace -o /dev/null {only} -e inject={fault} {command}"

    def test_a_full_disk_is_reported(self):
        if not namespace():
            self.skipTest("namespaces are not allowed")
        small = "mount -t tmpfs -o size=64k none e || exit 0; "
        for _ in self.each():
            for command in WRITERS:
                done = self.sh(small + command.replace("TARGET", "e/x"), True, prefix=namespace())
                self.assertIn(b"No space left", done.stderr)

    def test_a_move_to_a_full_disk_keeps_the_source_and_the_old_target(self):
        if not namespace():
            self.skipTest("namespaces are not allowed")
        for _ in self.each(with_gnu=False):
            self.sh("cp big d/sub")
            before = snapshot(self.top)
            done = self.sh("mount -t tmpfs -o size=64k none e; echo old >e/big; "
                           "! mv big e && ! mv d e && ls -A e && cat e/big", prefix=namespace())
            self.assertEqual(done.stdout, b"big\nold\n")
            self.assertEqual(snapshot(self.top), before)

    def test_a_copy_of_one_file_system_onto_a_disk_mounted_inside_it(self):
        if not namespace():
            self.skipTest("namespaces are not allowed")
        for _ in self.each():
            done = self.sh("mkdir d/disk; mount -t tmpfs none d/disk; "
                           "mount -t tmpfs -o mode=750 none d/sub; cp f d/sub; "
                           "cp -ax d/. d/disk && cd d/disk && ls -A . disk sub && stat -c %a sub",
                           prefix=namespace())
            self.assertEqual(done.stdout,
                             b".:\n.hidden\na\nb\ndisk\nout\nsub\n\ndisk:\n\nsub:\n750\n")

    def test_a_short_write_and_then_an_error(self):
        for _ in self.each():
            for command in WRITERS:
                self.sh("trap '' XFSZ; ulimit -f 3; " + command.replace("TARGET", "x"), True)
                self.assertEqual((self.top / "x").stat().st_size, 3 * 512)

    def test_a_copy_by_the_kernel_is_whole_or_fails(self):
        data = DATA * 12
        for _ in self.each():
            (self.top / "big").write_bytes(data)
            self.sh('cp big x && cp x "$FAR" && cat "$FAR/x" | cat >y && head -c 3000000 y >z')
            self.assertTrue((self.top / "z").read_bytes() == data[:3000000])
            self.assertTrue((self.top / "y").read_bytes() == data)
            self.sh("trap '' XFSZ; ulimit -f 2000; cp big x", True)

    def test_a_short_write_is_resumed_where_it_stopped(self):
        # The first write is not made, and claims three bytes: only those may then be missing.
        for _ in self.each(with_gnu=False):
            for command in WRITERS[:4]:
                self.sh(self.injected(command.replace("TARGET", "x"), "write:retval=3:when=1",
                                      self.top / "x"))
                self.assertTrue((self.top / "x").read_bytes() == DATA[3:], command)

    def test_a_failed_close_is_reported(self):
        for _ in self.each():
            for command in WRITERS + ["echo a >TARGET", "ls >TARGET"]:
                done = self.sh(self.injected(command.replace("TARGET", "x"), "close:error=EIO",
                                             self.top / "x"), True)
                self.assertRegex(done.stderr, b"I/O error|Input/output error")

    def test_a_move_that_fails_late_keeps_the_source(self):
        self.need_two_file_systems()
        for _ in self.each(with_gnu=False):
            (self.far / "big").write_text("old")
            before = snapshot(self.top)
            for name, fault in (("big", "fsync:error=EIO"), ("d", "syncfs:error=EIO"),
                                ("big", "read:error=EIO:when=3"),
                                ("big", f"close:error=EIO:when={1 if self.tools == crunched() else 3}+")):
                self.sh(self.injected(f'mv {name} "$FAR"', fault, None), True)
                self.assertEqual(snapshot(self.top), before)
                self.assertEqual([(path.name, path.read_text()) for path in self.far.iterdir()],
                                 [("big", "old")])

    def test_dd_carries_on_past_a_bad_block(self):
        for _ in self.each():
            self.sh(self.injected("dd if=big of=x bs=1000 conv=noerror,sync",
                                  "read:error=EIO:when=2", self.top / "big"))
            self.assertTrue((self.top / "x").read_bytes() == DATA[:1000] + bytes(1000) + DATA[2000:])

    def test_a_move_across_file_systems_keeps_everything(self):
        self.need_two_file_systems()
        for _ in self.each():
            self.sh("mkfifo d/pipe; chmod 2750 d/sub; chmod 4711 d/a; ln f twin")
            before = snapshot(self.top / "d")
            self.sh('echo old >"$FAR/f"; mv d f twin dangling "$FAR"')
            self.assertEqual(snapshot(self.far / "d"), before)
            self.assertTrue((self.far / "f").samefile(self.far / "twin"))
            self.assertEqual((self.far / "f").read_text(), "hello world\nsecond Line\n")
            self.assertEqual(sorted(os.listdir(self.far)), ["d", "dangling", "f", "twin"])
            self.assertFalse({"d", "f", "twin", "dangling"} & set(os.listdir(self.top)))
            self.assertTrue((self.top / "outside/keep").exists())

    def test_a_move_across_file_systems_refuses_what_rename_would(self):
        self.need_two_file_systems()
        for _ in self.each(with_gnu=False):
            self.sh('mkdir -p "$FAR/d/x"')
            before = snapshot(self.top), snapshot(self.far)
            for command in ('mv d "$FAR"', 'mv d/. "$FAR/new"', 'mv dirlink/ "$FAR/new"',
                            'mv -T f "$FAR/d"', 'mv f "$FAR/new/"'):
                self.sh(command, True)
                self.assertEqual((snapshot(self.top), snapshot(self.far)), before)

    def test_extended_attributes_are_copied(self):
        for _ in self.each():
            try:
                os.setxattr(self.top / "d/a", "user.note", b"kept")
            except OSError:
                self.skipTest("the file system has no extended attributes")
            self.sh("cp -a d x && cp -p d/a y")
            self.assertNotIn("user.note", os.listxattr(self.top / "y"))
            self.assertEqual(os.getxattr(self.top / "x/a", "user.note"), b"kept")

    def test_a_copy_onto_itself_is_refused(self):
        for _ in self.each(with_gnu=False):
            before = snapshot(self.top)
            for command in ("cp f ./f", "cp -f f link", "cp -a link f", "cp -rf d/. dirlink/",
                            "cp -sf f f", "mv link f", "ln -f link f", "ln -sf link f",
                            "ln -sf f .", "ln -sf link link", "dd if=f of=link", "dd of=f <f",
                            "tee f <f", "cat f >>f", "tail f >>f", "grep -r l f >>f"):
                self.sh(command, True)
                self.assertEqual(snapshot(self.top), before, command)

    def test_a_copy_into_itself_ends(self):
        for _ in self.each():
            self.sh("cp -r d d/sub", True)
            self.sh("ln -s ../e outside/loop; cp -RL outside e/x; ln -s . e/self; cp -RL e y", True)

    def test_a_closed_standard_error_is_not_reused_for_the_target(self):
        for _ in self.each():
            self.sh("dd of=x <f 2>&-; tee y nonesuch/z <f 2>&- >/dev/null; cmp f x && cmp f y")

    def test_walks_do_not_follow_links(self):
        for _ in self.each():
            before = snapshot(self.top / "outside")
            self.sh("ln -s ../../outside/keep d/sub/file; chmod -R 700 d && cp -a d x && "
                    "chown -R $(id -u) d && ! grep -r precious d && rm -r x dirlink && "
                    'mv d "$FAR" && rm -rf "$FAR/d"')
            self.assertEqual(snapshot(self.top / "outside"), before)

    def test_rm_refuses_the_root(self):
        if not namespace():
            self.skipTest("namespaces are not allowed")
        self.write("root/rm", Path(crunched() / "rm").read_bytes()).chmod(0o755)
        done = self.call(*namespace(), crunched() / "chroot", "root", "/rm", "-rf", "/", status=1)
        self.assertIn("refusing to remove the root", done.stderr)
        self.assertTrue((self.dir / "root/rm").exists())

    def make_deep(self, depth):
        """A chain of folders, with one file at the bottom under two names."""
        fd = os.open(self.top, os.O_RDONLY)
        for name in ["deep"] + ["folder"] * depth:
            os.mkdir(name, dir_fd=fd)
            fd, outer = os.open(name, os.O_RDONLY, dir_fd=fd), fd
            os.close(outer)
        with open(os.open("leaf", os.O_WRONLY | os.O_CREAT, 0o644, dir_fd=fd), "w") as leaf:
            leaf.write("needle\n")
        os.link("leaf", "twin", src_dir_fd=fd, dst_dir_fd=fd)
        os.close(fd)

    def test_trees_deeper_than_path_max_and_the_descriptor_limit(self):
        def bottom(path):
            return self.call("find", path, "-type", "f", "-printf", "%d %n %m %s\n").stdout

        for _ in self.each(with_gnu=False):
            self.make_deep(700)
            limit = "ulimit -n 16; "
            done = self.sh(limit + "grep -rh needle deep; ls -R deep | grep -c leaf; du -a deep | wc -l")
            self.assertEqual(done.stdout, b"needle\nneedle\n1\n702\n")
            self.sh(limit + 'chmod -R go= deep && chgrp -R $(id -g) deep && cp -a deep copy && '
                            'mv copy "$FAR"')
            self.assertEqual(bottom(self.far / "copy"), "701 2 600 7\n" * 2)
            self.sh(limit + 'rm -r deep "$FAR/copy"')
            self.assertFalse({"deep", "copy"} & {*os.listdir(self.top), *os.listdir(self.far)})

    def test_a_walk_finds_its_way_back_from_followed_links(self):
        self.same_as_gnu(["mkdir -p a/1/2/3/4 b/1/2/3/4 a/1/2/3/z; ln -s ../../../../../b a/1/2/3/4/l; "
                          "cp f b/1/2/3/4; cp g a/1/2/3/z; cp -RL a x; ls -RL a; du -L a | sort"])

    def test_odd_names(self):
        names = shlex.join(ODD_NAMES)
        self.same_as_gnu([f'cd e; for n in {names}; do cp -- ../f "$n"; done; {command}' for command in (
            "ls -A; cat -- *; grep -c -- hello *; du -a | sort; head -n1 -- *",
            "cp -a . ../x; mv -- * ../d; chmod -R 700 ../x; ln -s -- * ../outside",
            'for n in *; do mv -- "$n" ../t; mkdir -- "$n"; ln -- ../t "$n/$n"; done; rm -r ../e/a*',
            "rm -- *; ls -A")])

    def test_a_name_in_a_message_cannot_drive_the_terminal(self):
        for _ in self.each():
            self.assertNotIn(b"\x1b", self.sh("cat '\x1b[2J'", True).stderr)


if __name__ == "__main__":
    main()
