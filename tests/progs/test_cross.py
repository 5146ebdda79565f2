"""The cases again, on other machines' builds under qemu-user. PROGS_TEST_FULL=1 runs them all."""
import shutil

from harness import main
from toolsets import FULL, LINKS, NAMES, Comparison, cases, emulated

# These depend most on word size, the sign of char and the layout of kernel structures.
SAMPLE = ["cp", "date", "grep", "ls", "tr", "wc"]
SAMPLE_CASES = [
    "truncate -s 5G big; touch -d @5000000000 big; cp -p big x; ls -l x; wc -c x; rm big x",
    "cp -a d x; ls -R x; grep -rc hello x | sort",
    "date -d '2100-01-02 03:04' +%s",
    "tr -c a-z '\\377' <binary; grep -ac \"$(printf '\\377')\" binary",
    "seq 9000 >big; wc big; grep -in '8.99$' big",
]


class Cross(Comparison):
    def check(self, compiler, emulator):
        if not (shutil.which(compiler) and shutil.which(emulator)):
            self.skipTest(f"needs {compiler} and {emulator}")
        if FULL:
            tools = emulated(compiler, emulator, [name for name in NAMES if name not in LINKS],
                             "-Os -Wall -Wextra -Werror")
            scripts = SAMPLE_CASES + cases("text") + cases("files")
            self.same_as_gnu([script for script in scripts if "uname" not in script], [tools])
        else:
            self.same_as_gnu(SAMPLE_CASES, [emulated(compiler, emulator, SAMPLE, "-O0")])

    def test_aarch64(self):
        self.check("aarch64-linux-gnu-gcc", "qemu-aarch64")

    def test_armhf(self):
        self.check("arm-linux-gnueabihf-gcc", "qemu-arm")

    def test_riscv64(self):
        self.check("riscv64-linux-gnu-gcc", "qemu-riscv64")


if __name__ == "__main__":
    main()
