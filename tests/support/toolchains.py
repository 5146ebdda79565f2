"""The toolchains that the tests crunch with, and running a program alone and crunched."""
import atexit
import functools
import os
import resource
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import CRUNCHGEN


@dataclass(frozen=True)
class Toolchain:
    cc: tuple
    ldflags: tuple = ()
    ar: str = "gcc-ar"
    runner: tuple = ()
    traits: frozenset = frozenset()
    libc: str = "default"

    @property
    @functools.cache
    def driver(self):
        """The command that compiles and links with the libc. For musl, crunchgen says what it is."""
        if self.libc == "default":
            return self.cc
        folder = Path(tempfile.mkdtemp(prefix="crunch-test-"))
        atexit.register(shutil.rmtree, folder)
        (folder / "p.c").write_text("int main(void) { return 0; }\n")
        (folder / "box.conf").write_text(f"cc {' '.join(self.cc)}\nlibc musl\nsrcdirs .\nprogs p\n")
        line = shlex.split(call(CRUNCHGEN, "build", "--dump", "capture", "box.conf", cwd=folder))
        return tuple(line[line.index("&&") + 1:-1])


def native(cc, libc, compiler, linker):
    flags = ("-fuse-ld=lld", "-B/usr/lib/llvm-22/bin") if linker == "lld" else ()
    return Toolchain((cc,), flags, "llvm-ar-22" if compiler == "clang" else "gcc-ar", (),
                     frozenset({libc, compiler, linker, "native", "x86-64"}),
                     "musl" if libc == "musl" and cc != "musl-gcc" else "default")


def cross(triple, qemu, libc):
    return Toolchain((f"{triple}-gcc",), (), f"{triple}-gcc-ar", (qemu,),
                     frozenset({libc, "gcc", "gnu-ld"}), "musl" if libc == "musl" else "default")


TOOLCHAINS = {
    "glibc": native("gcc", "glibc", "gcc", "gnu-ld"),
    "musl": native("gcc", "musl", "gcc", "gnu-ld"),
    "musl-gcc": native("musl-gcc", "musl", "gcc", "gnu-ld"),
    "musl-gcc-lld": native("musl-gcc", "musl", "gcc", "lld"),
    "clang": native("clang-22", "glibc", "clang", "gnu-ld"),
    "clang-lld": native("clang-22", "glibc", "clang", "lld"),
    "clang-musl": native("clang-22", "musl", "clang", "lld"),
}
for machine, triple, qemu in (("aarch64", "aarch64-linux-gnu", "qemu-aarch64"),
                              ("armhf", "arm-linux-gnueabihf", "qemu-arm"),
                              ("riscv64", "riscv64-linux-gnu", "qemu-riscv64")):
    TOOLCHAINS[machine] = cross(triple, qemu, "glibc")
    TOOLCHAINS[f"{machine}-musl"] = cross(triple, qemu, "musl")

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def call(*argv, cwd=None):
    done = subprocess.run([str(word) for word in argv], cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise AssertionError(f"{' '.join(map(str, argv))}\n{done.stdout}{done.stderr}")
    return done.stdout


def outcome(toolchain, path):
    done = subprocess.run([*toolchain.runner, path], stdin=subprocess.DEVNULL, capture_output=True,
                          timeout=60, env={"LC_ALL": "C", "PATH": os.environ["PATH"]},
                          cwd=path.parent)
    return done.returncode, done.stdout, done.stderr


def link_alone(toolchain, folder, name, args):
    (folder / "alone").mkdir(exist_ok=True)
    call(*toolchain.driver, *toolchain.ldflags, "-static", "-Wl,--no-dynamic-linker", "-o",
         f"alone/{name}", f"-Wl,-Map=alone/{name}.map", *args, cwd=folder)
    return folder / "alone" / name


def crunch(toolchain, folder, programs, *options, ldflags=()):
    """programs maps each name to its objects and its libraries. Returns what the build printed."""
    lines = ["cc " + " ".join(toolchain.cc), f"libc {toolchain.libc}", "progs " + " ".join(programs)]
    if toolchain.ldflags or ldflags:
        lines.append("ldflags " + " ".join([*toolchain.ldflags, *ldflags]))
    for name, (objects, libraries) in programs.items():
        lines.append(f"special {name} objpaths " + " ".join(map(str, objects)))
        if libraries:
            lines.append(f"special {name} lib " + " ".join(libraries))
    return build(folder, programs, lines, options)


def crunch_links(folder, links, *options):
    """links maps each name to its own toolchain and link arguments."""
    record = ["crunchgen-links 1"]
    for name, (toolchain, arguments) in links.items():
        record += [f"link {name}", "folder .", *(f"driver {word}" for word in toolchain.driver),
                   *(f"arg {word}" for word in (*toolchain.ldflags, *arguments))]
    (folder / "box.links").write_text("\n".join(record) + "\n")
    return build(folder, links, ["links box.links", "progs " + " ".join(links)], options)


def build(folder, programs, lines, options):
    (folder / "box.conf").write_text("\n".join(lines) + "\n")
    printed = call(CRUNCHGEN, "build", *options, "box.conf", cwd=folder)
    (folder / "links").mkdir()
    for name in programs:
        os.link(folder / "box", folder / "links" / name)
    return printed
