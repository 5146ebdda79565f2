"""Boots an initramfs on Debian's cloud kernel under QEMU, and types at its console."""
import platform
import re
import select
import shutil
import subprocess
import time
import unittest

from harness import SOURCE

PATIENCE = 300  # seconds; it only ends a hang

needs_machine = unittest.skipUnless(platform.machine() == "x86_64" and shutil.which("apt-get"),
                                    "booting needs Debian on x86-64")


def fetch(*command):
    """Runs debian_kernel or debian_source, and returns the path that it prints."""
    return subprocess.check_output(["bash", "-c", '. "$0" && "$@"', SOURCE / "scripts/lib/kernel.sh",
                                    *command], text=True).rstrip("\n")


class Machine:
    """A virtual machine with no network. A disk image, if given, is /dev/nvme0n1."""

    def __init__(self, image, disk=None):
        argv = ["qemu-system-x86_64", "-accel", "tcg", "-nic", "none", "-m", "256", "-no-reboot",
                "-nodefaults", "-display", "none", "-serial", "stdio",
                "-kernel", fetch("debian_kernel"), "-initrd", image,
                "-append", "console=ttyS0 quiet panic=-1 no_timer_check"]
        if disk:
            argv += ["-drive", f"file={disk},format=raw,if=none,id=disk",
                     "-device", "nvme,drive=disk,serial=disk"]
        self.qemu = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                     stderr=subprocess.STDOUT, bufsize=0)
        self.transcript = ""
        self.seen = 0

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.qemu.kill()
        self.qemu.communicate()

    def expect(self, pattern):
        """Waits for the console to show the pattern, and returns the match."""
        deadline = time.monotonic() + PATIENCE
        while not (match := re.search(pattern, self.transcript[self.seen:], re.DOTALL)):
            ready = select.select([self.qemu.stdout], [], [], max(0, deadline - time.monotonic()))
            data = ready[0] and self.qemu.stdout.read(65536)
            if not data:
                raise AssertionError(f"the console never showed {pattern!r}:\n{self.transcript}")
            self.transcript += data.decode(errors="replace").replace("\r", "")
        self.seen += match.end()
        return match

    def type(self, text):
        self.qemu.stdin.write(text.encode())

    def prompt(self):
        """Waits for the shell's prompt, and returns what came before it."""
        return self.expect(r"(.*?)# ")[1]

    def run(self, command, status=0):
        """Types a command at the prompt, checks its status and returns its output."""
        self.type(f"{command}; echo status=$?\n")
        match = self.expect(r"status=\$\?\n(.*?)status=(\d+)\n")
        self.prompt()
        if int(match[2]) != status:
            raise AssertionError(f"{command}: status {match[2]}\n{self.transcript}")
        return match[1]

    def wait_for_power_off(self):
        self.expect("reboot: Power down")
        if self.qemu.wait(PATIENCE) != 0 or "Kernel panic" in self.transcript:
            raise AssertionError(f"the machine did not stop cleanly:\n{self.transcript}")
