"""The default image on Debian's stock kernel, and the commands of the guide."""
import os
import re

from harness import BIN, CRUNCHGEN, SOURCE, main
from machine import Machine, needs_machine
from standin import StandinCase


@needs_machine
class Boot(StandinCase):
    def test_the_guide_and_then_the_default_image(self):
        """One test, so that dash and the utilities are compiled once."""
        self.follow_the_guide()
        self.call(CRUNCHGEN, "build", "--work", "rescue.work", "-o", "default/rescue",
                  BIN / "../share/crunchgen/examples/rescue.conf")
        self.type_at_the_default_image()
        self.boot_without_init()

    def follow_the_guide(self):
        blocks = re.findall(r"^```sh\n(.*?)^```$", (SOURCE / "docs/guide.md").read_text(), re.M | re.S)
        output = self.call("bash", "-eo", "pipefail", "-c", "".join(blocks), errors="replace",
                           env={"PATH": f"{BIN}:{os.environ['PATH']}"}).stdout
        self.assertRegex(output, r"(?s)^up \d+ s\n.*\n1\n.*appliance: up \d+ s.*Power down"
                                 r".*uptime\ncat\ninit\n$")
        self.assertIn("Pdash", self.call("readelf", "-p", ".crunch.manifest", "rescue").stdout)
        (self.dir / "default").mkdir()

    def type_at_the_default_image(self):
        self.call(CRUNCHGEN, "image", "-o", "default.cpio.gz", "default/rescue")
        with Machine(self.dir / "default.cpio.gz") as machine:
            self.assertNotIn("job control", machine.prompt())
            self.assertEqual(machine.run("echo typed $((6 * 7)) | grep 42"), "typed 42\n")
            self.assertRegex(machine.run("cat /proc/mounts"), r"(?s) /dev .* /proc .* /sys ")
            self.assertEqual(sorted(machine.run("ls /rescue").split()), sorted(
                ["rescue", *self.call("default/rescue", "--list").stdout.split()]))
            machine.type("sh -c 'echo started; exec sleep 1000'\n")
            machine.expect("started\n")
            machine.type("\x03")
            machine.prompt()
            machine.run("sh -c 'true & exec true'; sleep 1")
            self.assertNotIn("(true) Z", machine.run("cat /proc/[0-9]*/stat 2>&1; true"), "a zombie")
            machine.type("poweroff\n")
            machine.wait_for_power_off()

    def boot_without_init(self):
        """The generated /init. The kernel accepts xz only with the right checksum."""
        self.standin("bin/unused")
        self.write("rc", "echo from rc")
        self.call(CRUNCHGEN, "install", "--symlinks", "default/rescue", "tools/bin")
        (self.dir / "tools/bin/init").unlink()
        self.call(CRUNCHGEN, "image", "-o", "a.cpio.xz", "-a", "tools", "-a", "rc:/etc/rc", "box")
        with Machine(self.dir / "a.cpio.xz") as machine:
            self.assertIn("from rc", machine.prompt())
            machine.type("exit\n")
            machine.prompt()
            self.assertIn("/init", machine.run("grep -c proc /proc/mounts && cat /proc/1/cmdline"))
            machine.type("poweroff -f\n")
            machine.wait_for_power_off()


if __name__ == "__main__":
    main()
