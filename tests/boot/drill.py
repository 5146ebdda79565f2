"""The repair drill, which scripts/drill runs. It needs the full rescue, so CTest does not."""
import os

from harness import CRUNCHGEN, Case, main
from machine import Machine

DISK = "/dev/nvme0n1"


class Drill(Case):
    def test_repair_a_root_file_system(self):
        rescue = os.environ["CRUNCH_RESCUE"]
        self.call(CRUNCHGEN, "image", "-o", "rescue.cpio", rescue)
        self.call(CRUNCHGEN, "install", "--tree", "--symlinks", rescue, "root")
        self.write("root/etc/state", "broken\n")
        self.write("root/etc/rc", 'echo "the system is $(cat /etc/state)"\n')
        for folder in ("dev", "proc", "sys", "run"):
            (self.dir / "root" / folder).mkdir()
        self.call(rescue, "mke2fs", "-q", "-t", "ext4", "-b", "1024", "-d", "root", "disk", "32M")
        with open(self.dir / "disk", "r+b") as disk:
            disk.write(bytes(4096))  # the superblock and the group descriptors

        with Machine(self.dir / "rescue.cpio", self.dir / "disk") as machine:
            self.addCleanup(lambda: print(machine.transcript))
            machine.prompt()
            machine.run(f"until [ -b {DISK} ]; do sleep 1; done")
            # init asks for it in the background.
            machine.run("until grep -q 'PmdMapped: *2048' /proc/self/smaps_rollup; do sleep 1; done")
            machine.run("mkdir /copy && cp $(command -v rescue) /copy")
            huge = "/copy/rescue grep -q 'PmdMapped: *2048' /proc/self/smaps_rollup"
            machine.run(huge, status=1)
            self.assertIn("its code is in a huge page", machine.run("/copy/rescue --huge-page"))
            machine.run(huge)
            machine.run(f"! mount -t ext4 {DISK} /mnt")
            self.assertIn("FILE SYSTEM WAS MODIFIED", machine.run(f"e2fsck -y {DISK}", status=1))
            machine.run(f"mount -t ext4 {DISK} /mnt")
            machine.run("sed -i s/broken/repaired/ /mnt/etc/state")
            machine.type("exec switch_root /mnt /sbin/init\n")
            machine.expect("the system is repaired")
            machine.prompt()
            self.assertIn(f"{DISK} / ext4 rw", machine.run("cat /proc/mounts"))
            machine.type("poweroff\n")
            machine.wait_for_power_off()
        self.assertIn("clean", self.call(rescue, "e2fsck", "-n", "disk").stdout)
        self.call(rescue, "e2fsck", "-fn", "disk")


if __name__ == "__main__":
    main()
