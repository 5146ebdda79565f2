"""Folders of utilities to run the same shell scripts on: GNU's, ours alone, ours crunched."""
import collections
import fcntl
import functools
import hashlib
import os
import re
import shlex
import shutil
import stat
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, CRUNCHGEN, SOURCE, Case

PROGS = SOURCE / "progs"
LINKS = {"[": "test", "poweroff": "halt", "reboot": "halt"}
NAMES = sorted([path.stem for path in PROGS.glob("*.c")] + list(LINKS))
FULL = bool(os.environ.get("PROGS_TEST_FULL"))
NOBODY = 65534
OLD = 1_000_000_000

# The shell has these built in, so they are called by path.
BUILTINS = ("echo", "printf", "test", "[", "pwd", "kill", "true", "false")
# What the scripts use beside the utilities under test.
HELPERS = ("sh", "seq", "sort", "stat", "strace", "timeout", "truncate", "cksum")

Result = collections.namedtuple("Result", "status output complained tree")

_scratch = tempfile.TemporaryDirectory(prefix="progs-tools-")
os.chmod(_scratch.name, 0o755)


def _toolset(name, path_of):
    folder = Path(_scratch.name, name)
    folder.mkdir(mode=0o755, exist_ok=True)
    for tool in NAMES + list(HELPERS):
        path = shutil.which(tool) if tool in HELPERS else path_of(tool)
        if path and not (folder / tool).exists():
            (folder / tool).symlink_to(path)
    return folder


def _readable_copy(path, name):
    """The build folder may be closed to the unprivileged user that some scripts run as."""
    return shutil.copy(path, Path(_scratch.name, name))


def crunch(name, config):
    """Builds in the build folder, where the other test files find the work done."""
    folder = BUILD / "tests" / "progs"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        path = folder / f"{name}.conf"
        if not path.exists() or path.read_text() != config:
            path.write_text(config)
        done = subprocess.run([CRUNCHGEN, "build", path.name], cwd=folder, capture_output=True,
                              text=True, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, done.stderr
        return _readable_copy(folder / name, f"{name}.bin")


@functools.cache
def gnu():
    return _toolset("gnu", shutil.which)


@functools.cache
def alone():
    return _toolset("alone", lambda tool: _readable_copy(BUILD / "progs" / LINKS.get(tool, tool),
                                                         f"alone.{tool}"))


@functools.cache
def crunched():
    binary = crunch("musl", f'cc musl-gcc\ninclude "{PROGS}/progs.conf"\n')
    return _toolset("crunched", lambda tool: binary)


def emulated(compiler, emulator, programs, cflags):
    """The named programs run under qemu-user, and the rest are GNU's."""
    binary = crunch(compiler, f'cc {compiler}\ncflags {cflags}\nsrcdirs "{PROGS}"\n'
                              f'libs "{PROGS}/lib/"\nprogs {" ".join(programs)}\n')
    folder = Path(_scratch.name, compiler)
    folder.mkdir()
    for program in programs:
        (folder / program).write_text(
            f'#!/bin/sh\nexec {shutil.which(emulator)} {binary} {program} "$@"\n')
        (folder / program).chmod(0o755)
    return _toolset(compiler, shutil.which)


def install_shell(root):
    """Copies the host's /bin/sh and its libraries into a root folder."""
    libraries = re.findall(r"/\S+", subprocess.check_output(["ldd", "/bin/sh"], text=True))
    for path in ("/bin/sh", *libraries):
        copy = root / path.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


def populate(top):
    """The tree that every script starts in. All of it dates from 2001."""
    files = {
        "f": b"hello world\nsecond Line\n",
        "g": b"hello world\nsecond line\nthird\n",
        "empty": b"",
        "unended": b"one\ntwo",
        "lines": b"".join(b"line %d\n" % n for n in range(1, 31)),
        "table": b"a:b:c:d\n1:2\nplain\n:x::\n\n",
        "binary": b"ab\0cd\n\xff\x80\t\x7f\n\n\n\nend\n",
        "d/a": b"alpha\n",
        "d/b": b"beta hello\n",
        "d/.hidden": b"hello\n",
        "d/sub/c": b"gamma hello\n" * 500,
        "outside/keep": b"precious\n",
    }
    for name, data in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(data)
    (top / "e").mkdir()
    (top / "d/a").chmod(0o751)
    os.link(top / "d/b", top / "d/sub/b2")
    for name, target in {"link": "f", "dirlink": "d", "dangling": "nowhere",
                         "d/out": "../outside"}.items():
        (top / name).symlink_to(target)
    for index, path in enumerate(sorted(top.rglob("*"))):
        os.utime(path, (OLD, OLD + 60 * index), follow_symlinks=False)


def snapshot(top):
    """Each file's type, mode, owner, contents and other names, and its time unless that is new."""
    tree, first_names = {}, {}

    def visit(path, name):
        st = os.lstat(path)
        unlocked = not stat.S_ISLNK(st.st_mode) and os.geteuid()
        if unlocked:
            os.chmod(path, st.st_mode | 0o700)
        content = st.st_rdev
        if stat.S_ISLNK(st.st_mode):
            content = os.readlink(path).replace(str(top), "TOP")
        elif stat.S_ISREG(st.st_mode):
            data = Path(path).read_bytes()
            content = data if len(data) < 100 else hashlib.md5(data).hexdigest()
        tree[name] = (stat.filemode(st.st_mode), st.st_uid, st.st_gid, content,
                      first_names.setdefault(st.st_ino, name),
                      st.st_mtime_ns if st.st_mtime < 1.5 * OLD else "new")
        if stat.S_ISDIR(st.st_mode):
            for child in sorted(os.listdir(path)):
                visit(f"{path}/{child}", f"{name}/{child}")
        if unlocked:
            os.chmod(path, st.st_mode)

    visit(str(top), ".")
    return tree


def shell(tools, script, cwd, prefix=(), env=None, **options):
    aliases = "".join(f"alias {shlex.quote(name + '=' + shlex.quote(f'{tools}/{name}'))}\n"
                      for name in BUILTINS)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    environment = {"PATH": str(tools), "LC_ALL": "C", "TZ": "UTC0", **(env or {})}
    return subprocess.run([*prefix, "/bin/sh", "-c", aliases + script], cwd=cwd, env=environment,
                          capture_output=True, timeout=300, umask=0o022, **options)


def run(tools, script, unprivileged=False):
    """Runs a script in a fresh tree, and returns all that it did."""
    with tempfile.TemporaryDirectory(prefix="progs-", dir=fast_folder()) as name:
        top, options = Path(name).resolve(), {}
        populate(top)
        if unprivileged and not os.geteuid():
            for path in (top, *top.rglob("*")):
                os.lchown(path, NOBODY, NOBODY)
            options = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        done = shell(tools, script, top, **options)
        return Result(done.returncode, done.stdout.replace(bytes(top), b"TOP"), bool(done.stderr),
                      snapshot(top))


def fast_folder():
    return "/dev/shm" if os.access("/dev/shm", os.W_OK) else None


def cases(name):
    """The scripts of cases/NAME.txt, one to a line."""
    lines = (Path(__file__).parent / "cases" / f"{name}.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@functools.cache
def namespace(*flags):
    """The command that enters private namespaces as their root, or None if that is not allowed."""
    command = [shutil.which("unshare") or "unshare", "--map-root-user", "--mount", *flags]
    works = subprocess.run([*command, "mount", "-t", "tmpfs", "none", _scratch.name],
                           capture_output=True).returncode == 0
    return command if works else None


class Comparison(Case):
    maxDiff = None

    def same_as_gnu(self, scripts, toolsets=None, **options):
        for script in scripts:
            expected = run(gnu(), script, **options)
            self.assertTrue(expected.status != 127 or "nonesuch" in script, script)
            for tools in toolsets or (alone(), crunched()):
                with self.subTest(script=script, tools=tools.name):
                    got = run(tools, script, **options)
                    self.assertEqual(got[:3], expected[:3])
                    self.assertEqual(got.tree.items() - expected.tree.items(),
                                     expected.tree.items() - got.tree.items())
