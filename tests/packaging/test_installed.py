"""The .deb, the source tarball, and an installed copy in the hands of an ordinary user."""
import os
import re
import shutil
import tarfile

from harness import BIN, BUILD, SOURCE, Case, main

NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
# Covers the checkout and the build folder, in a private namespace, and runs the rest.
HIDE = 'mount -t tmpfs none "$1"; mount -t tmpfs none "$2"; shift 2; exec "$@"'


class Installed(Case):
    def as_a_stranger(self):
        """The start of a command that has neither root nor, if we can hide it, the checkout."""
        root = os.geteuid() == 0
        unshare = ["unshare", "--mount"] + ([] if root else ["--map-root-user"])
        if self.call(*unshare, "mount", "-t", "tmpfs", "none", BUILD, status=None).returncode:
            print("no mount namespace here, so the checkout stays visible")
            return NOBODY if root else []
        return [*unshare, "sh", "-ec", HIDE, "sh", BUILD, SOURCE,
                *(NOBODY if root else ["unshare", "--map-user=65534", "--map-group=65534"])]

    def test_the_deb_works_for_an_ordinary_user(self):
        if not shutil.which("dpkg-shlibdeps"):
            self.skipTest("this is not Debian")
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.dir, umask=0o077)
        (deb,) = self.dir.glob("crunchgen_*.deb")
        depends = re.findall(r"[a-z][\w+.-]*", self.call("dpkg-deb", "-f", deb, "Depends").stdout)
        for package in ("gcc", "musl-tools", "libelf1", "libarchive13", "liblzma5"):
            self.assertTrue(any(name.startswith(package) for name in depends), (package, depends))
        self.call("dpkg-deb", "-x", deb, "moved here")
        prefix = self.dir / "moved here/usr"
        for path in ("doc/crunchgen/copyright", "man/man8/rescue.8.gz", "doc/crunchgen/docs/guide.md",
                     "doc/crunchgen/CHANGELOG.md"):
            self.assertTrue((prefix / "share" / path).is_file(), path)
        log = self.call("dpkg-parsechangelog", "-S", "Version", "-l",
                        prefix / "share/doc/crunchgen/changelog.gz")
        self.assertEqual((log.stdout, log.stderr),
                         (self.call("dpkg-deb", "-f", deb, "Version").stdout, ""))
        self.assertEqual([path for path in prefix.rglob("*") if path.is_symlink()], [])

        shutil.copy(SOURCE / "tests/packaging/use-installed", self.dir)
        self.call("chmod", "a+rx", ".", "use-installed")
        self.call(*self.as_a_stranger(), "sh", "use-installed", prefix,
                  env={"PATH": "/usr/bin:/bin:/usr/sbin:/sbin", "HOME": "/nonexistent"})

    def test_the_source_tarball_holds_the_sources_and_no_more(self):
        self.call("cpack", "--config", BUILD / "CPackSourceConfig.cmake", "-B", self.dir)
        (tarball,) = self.dir.glob("crunchgen-*.tar.gz")
        with tarfile.open(tarball) as tar:
            files = {m.name.split("/", 1)[1]: m for m in tar if not m.isdir()}
        self.assertLessEqual({"LICENSE", "CMakeLists.txt", "crunch/base/file.c"}, set(files))
        self.assertTrue(files["scripts/test"].mode & 0o100)
        self.assertEqual([name for name in files if re.match(r"(\.git|build[^/]*)(/|$)", name)], [])

    def complete(self, *words):
        script = """. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _crunchgen "$1" "${!#}"; echo "${COMPREPLY[@]}" """
        return self.call("bash", "-c", script, SOURCE / "packaging/completion.bash", *words,
                         env={"PATH": f"{BIN}:{os.environ['PATH']}"}).stdout.split()

    def test_completion(self):
        self.write("itty.conf", "")
        self.assertEqual(self.complete("crunchgen", "i"), ["image", "install", "itty.conf"])
        self.assertEqual(self.complete("crunchgen", "install", "--f"), ["--flat", "--force"])
        self.assertEqual(self.complete("crunchgen", "build", "it"), [], "left to bash")
        self.assertEqual(self.complete("crunchbench", "com"), ["compare"])
        self.assertIn("--samples", self.complete("crunchbench", "compare", "--"))
        self.assertIn("-k", self.complete("crunchide", "-"))


if __name__ == "__main__":
    main()
