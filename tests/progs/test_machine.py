"""What needs a kernel and a disk of its own, under QEMU.

Debian's kernel has the loop device as a module. To test that and insmod, name the kernel's
loop.ko in PROGS_TEST_LOOP_MODULE.
"""
import os
import shutil

from harness import CRUNCHGEN, Case, main
from machine import Machine, needs_machine
from toolsets import crunched, install_shell

UUID = "01234567-89ab-cdef-0123-456789abcdef"
MODULE = os.environ.get("PROGS_TEST_LOOP_MODULE")


@needs_machine
class Booted(Case):
    def e2fsprogs(self, name, *words):
        return self.call(shutil.which(name, path="/usr/sbin:/sbin"), *words).stdout

    def test_disks_the_clock_and_the_kernel_log(self):
        install_shell(self.dir / "extra")
        self.write("content/note", "on the disk\n")
        self.e2fsprogs("mke2fs", "-q", "-t", "ext4", "-U", UUID, "-L", "spare", "-d", "content",
                       "disk", "4M")
        if MODULE:
            shutil.copy(MODULE, self.dir / "extra/loop.ko")
            shutil.copy(self.dir / "disk", self.dir / "extra/image")
        self.call(CRUNCHGEN, "image", "-o", "a.cpio", "-a", "extra", (crunched() / "init").resolve())
        with Machine(self.dir / "a.cpio", self.dir / "disk") as machine:
            self.assertNotIn("job control", machine.prompt())
            run = machine.run
            self.assertRegex(run("ps -o tty=,comm="), r"ttyS0 +sh\nttyS0 +ps\n")
            self.assertRegex(run("dmesg | head -n 1"), r"^\[ +0\.0+\] Linux version")
            self.assertRegex(run("dmesg -r | head -n 1; dmesg -tc | head -n 1"), r"^<5>.*\nLinux")
            self.assertEqual(run("dmesg | grep -c Linux.version", status=1), "0\n")
            run("date 020304052006; date -s '2007-01-02 03:04' && date +%F | grep 2007-01-02")
            self.assertIn("insmod: /bin/sh", run("insmod /bin/sh", status=1))
            run("mknod /zero c 1 5 && head -c 3 /zero | wc -c | grep -x 3")
            if MODULE:
                self.loop_devices(run)
            self.disk(run)
            machine.type("poweroff\n")
            machine.wait_for_power_off()
        self.assertNotIn("needs_recovery", self.e2fsprogs("dumpe2fs", "-h", "disk"))
        self.assertEqual(self.e2fsprogs("debugfs", "-R", "cat new", "disk"), "written\n")

    def loop_devices(self, run):
        run("insmod /loop.ko max_part=1 && grep 1 /sys/module/loop/parameters/max_part")
        self.assertIn("already loaded", run("insmod /loop.ko", status=1))
        run("mkdir /a /b; mount /image /a && mount -o loop /image /b && echo x >/a/x && cat /b/x")
        self.assertEqual(run("grep -c '^/dev/loop0 ' /proc/mounts"), "2\n")
        run("umount /a /b && mount -r /image /a && cat /a/x && ! touch /a/y && umount /a")
        run("while [ -e /sys/block/loop0/loop ]; do sleep 0.1; done")

    def disk(self, run):
        run("until [ -b /dev/nvme0n1 ]; do sleep 0.1; done; mkdir -p /mnt")
        run("dd if=/dev/nvme0n1 of=/copy bs=1M iflag=direct && cmp /copy /dev/nvme0n1")
        self.assertEqual(run(f"mount -r UUID={UUID} /mnt && cat /mnt/note"), "on the disk\n")
        self.assertRegex(run("df -hT /dev/nvme0n1"), r"/dev/nvme0n1 +ext4 .* /mnt\n")
        run("umount /dev/nvme0n1 && mount -o ro LABEL=spare /mnt && mount -o remount,rw /mnt")
        # Left mounted and in use, for init to clear up.
        run("cd /mnt; echo written >new; exec 3>>new")


if __name__ == "__main__":
    main()
