"""The system programs. Whatever changes the machine runs in private namespaces."""
import os
import select
import shutil
import signal
import subprocess

from harness import Case, main
from toolsets import NAMES, alone, crunched, install_shell, namespace, shell


class Processes(Case):
    def start(self, *argv):
        process = subprocess.Popen(argv, cwd=self.dir, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, stdin=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def test_kill(self):
        for tools in (alone(), crunched()):
            for words, number in (([], 15), (["-9"], 9), (["-s", "usr1"], 10),
                                  (["-SIGALRM", "--"], 14)):
                victim = self.start("sleep", "100")
                self.call(tools / "kill", "-0", victim.pid)
                self.call(tools / "kill", *words, victim.pid)
                self.assertEqual(victim.wait(), -number)
            self.assertEqual(self.call(tools / "kill", "-l", "9", "143", "HUP").stdout,
                             "KILL\nTERM\n1\n")
            self.assertIn("HUP\nINT\n", self.call(tools / "kill", "-l").stdout)
            victim = self.start("sleep", "100")
            for words in (["-Y", victim.pid], ["-s"], ["-9"], [], [f"{victim.pid}x"]):
                self.assertTrue(self.call(tools / "kill", *words, status=1).stderr)
            self.assertIsNone(victim.poll())

    def test_ps(self):
        (self.dir / "a) (b").symlink_to(shutil.which("cat"))
        pid = self.start("./a) (b", "-", "x\ny").pid
        for tools in (alone(), crunched()):
            for fields in ("pid,ppid,pgid,sid,user,rgroup,nice,comm", "uid=,tty=,time=,comm="):
                ours, theirs = (self.call(ps, "-o", fields, "-p", pid).stdout.split()
                                for ps in (tools / "ps", "ps"))
                self.assertEqual(ours, theirs)
            self.assertEqual(self.call(tools / "ps", "-o", "args=", "-p", pid).stdout,
                             "./a) (b - x?y\n")
            for words in ([], ["-e"], ["-ef"], ["-l"], ["aux"], ["-aux"], ["-u", os.getuid()],
                          [pid], ["u", pid]):
                self.assertRegex(self.call(tools / "ps", *words).stdout, rf"\b{pid} .*a\) \(b")
            self.assertEqual(self.call(tools / "ps", "-o", "pid=", pid).stdout.split(), [str(pid)])
            self.call(tools / "ps", "-p", 2**22 + 1, status=1)
            self.assertIn("unknown field", self.call(tools / "ps", "-o", "x", status=1).stderr)

    def read(self, stream):
        self.assertTrue(select.select([stream], [], [], 60)[0])
        return os.read(stream.fileno(), 1000)

    def test_tail_follows_growth_truncation_and_replacement(self):
        log = self.write("log", "a long first line\n")
        tail = self.start(crunched() / "tail", "-F", "log")
        self.assertEqual(self.read(tail.stdout), b"a long first line\n")
        with open(log, "a") as file:
            file.write("more\n")
        self.assertEqual(self.read(tail.stdout), b"more\n")
        log.write_text("cut\n")
        self.assertEqual(self.read(tail.stdout), b"cut\n")
        self.write("new", "rotated\n").replace(log)
        self.assertEqual(self.read(tail.stdout), b"rotated\n")

    def test_filters_pass_on_a_line_before_the_next_comes(self):
        for name, *words in (["cat"], ["grep", "a"], ["cut", "-c1-"], ["tr", "x", "y"], ["tee"]):
            process = self.start(crunched() / name, *words)
            os.write(process.stdin.fileno(), b"a\n")
            self.assertEqual(self.read(process.stdout), b"a\n")

    def test_dd_reports_when_interrupted(self):
        dd = self.start(crunched() / "dd", "bs=2")
        os.write(dd.stdin.fileno(), b"ab")
        self.assertEqual(self.read(dd.stdout), b"ab")
        while not select.select([dd.stderr], [], [], 0.05)[0]:
            dd.send_signal(signal.SIGUSR1)
        self.assertIn(b"1+0 records out", self.read(dd.stderr))
        self.assertIsNone(dd.poll())


class Private(Case):
    flags = ("--pid", "--fork", "--kill-child", "--uts", "--net", "--mount-proc")

    def setUp(self):
        super().setUp()
        self.prefix = namespace(*self.flags)
        if not self.prefix:
            self.skipTest("namespaces are not allowed")

    def expect(self, script, output):
        for tools in (alone(), crunched()):
            for name in "ab":
                (self.dir / name).mkdir(exist_ok=True)
            done = shell(tools, 'shown() { mount | grep " $PWD/" | cut -d " " -f 5-; }\n' + script,
                         self.dir, prefix=self.prefix)
            self.assertRegex(done.stdout.decode(), f"(?s)\\A{output}\\Z", done.stderr)


class Mounts(Private):
    def test_mount_remount_and_umount(self):
        self.expect("mount -t tmpfs -o size=1m,nosuid,noexec none a; shown; df -P a | tail -n 1; "
                    "mount -o remount,ro,exec a; shown; touch a/x || echo refused; "
                    "umount a; shown; umount a 2>&1; echo $?",
                    r"tmpfs \(rw,nosuid,noexec,relatime,size=1024k[^\n]*\n"
                    r"none +1024 +0 +1024 +0% /\S+/a\n"
                    r"tmpfs \(ro,nosuid,relatime,size=1024k[^\n]*\nrefused\n"
                    r"umount: a: not mounted\n32\n")

    def test_bind_move_and_propagation(self):
        self.expect("mount -t tmpfs none a; echo x >a/f; mount --bind -o ro a b; cat b/f; "
                    "rm b/f || echo refused; umount b; mount --move a b; ls a b; "
                    'mount --make-shared b; grep -c "$PWD/b .* shared:" /proc/self/mountinfo',
                    r"x\nrefused\na:\n\nb:\nf\n1\n")

    def test_fstab(self):
        (self.dir / "c d").mkdir()
        self.write("fstab", f"\ufeff# note\r\n\r\none\t{self.dir}/a tmpfs defaults,nodev 0 0\r\n"
                            f"two {self.dir}/b tmpfs noauto\r\nx /nonesuch tmpfs nofail\r\n"
                            f"three {self.dir}/c\\040d  tmpfs")
        self.expect("mount -a -T fstab; echo $?; mount -a -T fstab; shown | wc -l; "
                    "mount -T fstab two; umount one 'c d'; shown | wc -l; mount -T fstab x/y 2>&1",
                    r"0\n2\n1\nmount: x/y: not in fstab\n")

    def test_a_final_slash_in_fstab(self):
        self.write("fstab", f"one {self.dir}/a/ tmpfs\n")
        self.expect('mount -T fstab "$PWD/a"; shown', r"tmpfs [^\n]*\n")

    def test_recursive_lazy_and_busy(self):
        self.expect("mount -t tmpfs none a; mkdir a/x; mount -t tmpfs none a/x; "
                    "umount a || echo busy; umount -R a; shown; mount -t tmpfs none a; "
                    "exec 3<a; umount -r a; shown; umount -l a; shown",
                    r"busy\ntmpfs \(ro,[^\n]*\n")

    def test_recursive_with_a_moved_mount_and_with_a_busy_one(self):
        self.expect("mount -t tmpfs none b; mount -t tmpfs none a; mkdir a/x; mount --move b a/x; "
                    "umount -R a; echo $?; shown; mount -t tmpfs none a; mkdir a/x; "
                    "mount -t tmpfs none a/x; exec 3<a/x; umount -R a 2>&1; shown | wc -l",
                    r"0\numount: \S+/a/x: [^\n]* busy\n2\n")

    def test_errors_name_their_cause(self):
        self.expect("exec 2>&1; mount -t nonesuch x a; mount -t tmpfs -o nonesuch x a; "
                    "mount UUID=0 a; mount -t tmpfs x nonesuch; shown",
                    r"mount: a: the kernel has no file system 'nonesuch'\n"
                    r"mount: x on a: wrong type, bad option[^\n]*\nmount: UUID=0: no such device\n"
                    r"mount: x on nonesuch: No such file or directory\n")

    def test_hostname(self):
        self.write("name", "# note\r\n\r\n  from.file\r\n")
        self.expect("hostname one.two; hostname; hostname -s; hostname -F name; uname -n",
                    r"one.two\none\nfrom.file\n")

    def test_an_unsupported_option_is_an_error(self):
        self.expect("for name in halt poweroff reboot mount umount switch_root insmod hostname; do "
                    "$name -Y 2>&1 && echo passed; done | grep -c -e unsupported -e passed", r"8\n")

    def test_init_runs_only_as_process_1(self):
        self.expect("init 2>&1; echo $?", r"init: must be process 1\n1\n")


class Init(Private):
    """init as process 1, on a tmpfs that holds only our programs and the host's shell."""

    def boot(self, typed, rc=None):
        image = self.dir / "image"
        install_shell(image)
        self.write("image/rescue/box", (crunched() / "init").read_bytes()).chmod(0o755)
        for name in NAMES:
            (image / "rescue" / name).symlink_to("box")
        if rc:
            self.write("image/etc/rc", rc)
        done = shell(crunched(), "mkdir root && mount -t tmpfs none root && cp -a image/. root && "
                     "cd root && mount --move . / && exec chroot . /rescue/init", self.dir,
                     prefix=self.prefix, input=typed.encode())
        # The kernel ends a namespace's init with SIGHUP for a restart and SIGINT for a halt.
        return done.stdout.decode(), done.returncode

    def test_mounts_runs_rc_and_powers_off(self):
        output, status = self.boot("echo $PATH; ps -o comm= -p 1; ls -d /sys/kernel; poweroff; sleep 60\n",
                                   rc="echo rc ran\n")
        # Under a read-only /sys, as in a container, the kernel allows no writable one.
        refused = self.call(*self.prefix, "mount", "--read-write", "-t", "sysfs", "none", self.dir,
                            status=None).returncode
        sysfs = "" if refused else "/sys/kernel\n"
        self.assertRegex(output, rf"\Arc ran\n/rescue:\S+\ninit\n{sysfs}\Z")
        self.assertEqual(status, -signal.SIGINT)

    def test_reaps_orphans_and_reboots(self):
        output, status = self.boot("orphan=$(sleep 0.05 & echo $!); "
                                   "while [ -e /proc/$orphan ]; do sleep 0.02; done; "
                                   "echo reaped; reboot; sleep 60\n",
                                   rc="mkdir -p /dev; touch /dev/null\n")
        self.assertEqual((output, status), ("reaped\n", -signal.SIGHUP))

    def test_starts_another_shell_when_one_exits(self):
        self.write("image/etc/profile", "[ -e /once ] && echo again && reboot -f; touch /once\n")
        self.assertEqual(self.boot(""), ("again\n", -signal.SIGHUP))

    def test_switch_root_from_the_shell(self):
        output, _ = self.boot(
            "mkdir /new; switch_root /new /bin/sh 2>&1; mount -t tmpfs none /new; "
            "switch_root /new /bin/sh 2>&1; cp -a /bin /lib* /rescue /new; mkdir /new/proc /new/old; "
            "mount --bind / /new/old; "
            "switch_root /new /bin/sh -c 'echo $$; ls /proc/1/comm; ls /old/rescue 2>&1'\n")
        self.assertEqual(output, "switch_root: /new: not a mount point\n"
                                 "switch_root: /bin/sh in /new: No such file or directory\n"
                                 "1\n/proc/1/comm\nls: /old/rescue: No such file or directory\n")


if __name__ == "__main__":
    main()
