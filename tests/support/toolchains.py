"""The toolchains that the tests crunch with, and running a program alone and crunched."""
import os
import resource
import subprocess
from dataclasses import dataclass

from harness import CRUNCHGEN


@dataclass(frozen=True)
class Toolchain:
    cc: tuple
    ldflags: tuple = ()
    ar: str = "gcc-ar"
    runner: tuple = ()
    traits: frozenset = frozenset()


def native(cc, libc, compiler, linker):
    flags = ("-fuse-ld=lld",) if linker == "lld" else ()
    return Toolchain((cc,), flags, "llvm-ar" if compiler == "clang" else "gcc-ar", (),
                     frozenset({libc, compiler, linker, "native", "x86-64"}))


def cross(triple, qemu):
    return Toolchain((f"{triple}-gcc",), (), f"{triple}-gcc-ar", (qemu,),
                     frozenset({"glibc", "gcc", "gnu-ld"}))


TOOLCHAINS = {
    "glibc": native("gcc", "glibc", "gcc", "gnu-ld"),
    "musl": native("musl-gcc", "musl", "gcc", "gnu-ld"),
    "musl-lld": native("musl-gcc", "musl", "gcc", "lld"),
    "clang": native("clang", "glibc", "clang", "gnu-ld"),
    "clang-lld": native("clang", "glibc", "clang", "lld"),
    "aarch64": cross("aarch64-linux-gnu", "qemu-aarch64"),
    "armhf": cross("arm-linux-gnueabihf", "qemu-arm"),
    "riscv64": cross("riscv64-linux-gnu", "qemu-riscv64"),
}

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
    call(*toolchain.cc, *toolchain.ldflags, "-static", "-Wl,--no-dynamic-linker", "-o",
         f"alone/{name}", f"-Wl,-Map=alone/{name}.map", *args, cwd=folder)
    return folder / "alone" / name


def crunch(toolchain, folder, programs, *options, ldflags=()):
    """programs maps each name to its objects and its libraries. Returns what the build printed."""
    lines = ["cc " + " ".join(toolchain.cc), "progs " + " ".join(programs)]
    if toolchain.ldflags or ldflags:
        lines.append("ldflags " + " ".join([*toolchain.ldflags, *ldflags]))
    for name, (objects, libraries) in programs.items():
        lines.append(f"special {name} objpaths " + " ".join(map(str, objects)))
        if libraries:
            lines.append(f"special {name} lib " + " ".join(libraries))
    (folder / "box.conf").write_text("\n".join(lines) + "\n")
    printed = call(CRUNCHGEN, "build", *options, "box.conf", cwd=folder)
    (folder / "links").mkdir()
    for name in programs:
        os.link(folder / "box", folder / "links" / name)
    return printed
