"""The tools need a new compiler and CMake. The code for the target must suit old compilers too."""
import os

from harness import SOURCE, Case, main


class Versions(Case):
    def test_target_code_suits_old_compilers(self):
        sources = [path for folder in ("crunch/runtime", "bench/target", "progs")
                   for path in sorted((SOURCE / folder).rglob("*.c"))]
        self.assertGreater(len(sources), 80)
        for cc in ("gcc-12", "clang-14"):
            self.call(cc, "-fsyntax-only", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", *sources)

    def refusal(self, **env):
        return self.call("bash", "-ec", '. "$0/scripts/lib/setup.sh"; need_toolchain', SOURCE, env=env, status=1).stderr

    def test_the_scripts_say_what_is_too_old(self):
        self.assertIn("needs GCC 16 or later, and found 12;", self.refusal(CC="gcc-12"))
        self.assertIn("needs clang 22 or later, and found 14;", self.refusal(CC="clang-14"))
        self.write("bin/cmake", "#!/bin/sh\necho cmake version 3.25.1\n").chmod(0o755)
        self.assertIn("needs CMake 4.4 or later, and found 3.25.1;",
                      self.refusal(PATH=f"{self.dir}/bin:{os.environ['PATH']}"))

    def test_cmake_refuses_an_old_compiler(self):
        said = self.call("cmake", "-S", SOURCE, "-B", "b", env={"CC": "gcc-12"}, status=1).stderr
        self.assertIn("needs GCC 16", said)


main()
