"""find_package(crunchgen) and crunch_add_executable, from an installed prefix."""
from harness import BUILD, Case, main

PROJECT = """cmake_minimum_required(VERSION 3.21)
project(demo C CXX)
find_package(crunchgen 0.1 REQUIRED)
add_subdirectory(tools)
add_executable(plus plus.cc)
add_executable(demo::plus ALIAS plus)
crunch_add_executable(box PROGRAMS root_target demo::plus CONFIG "ln root radix")
crunch_add_executable(small PROGRAMS root_target EXCLUDE_FROM_ALL)
install(PROGRAMS $<TARGET_PROPERTY:box,CRUNCH_OUTPUT> DESTINATION bin)
"""
TOOLS = """add_library(maths STATIC maths.c)
target_link_libraries(maths PRIVATE m)
add_executable(root_target root.c)
set_target_properties(root_target PROPERTIES OUTPUT_NAME root)
target_link_libraries(root_target PRIVATE maths)
target_link_options(root_target PRIVATE LINKER:--wrap=value)
"""
ROOT = """#include <stdio.h>
double __real_value(int);
double __wrap_value(int n) { return -__real_value(n); }
double value(int);
int main(int argc, char **argv) { return printf("%g\\n", value(argc)) < 0; }"""
MATHS = "#include <math.h>\ndouble value(int n) { return cbrt(n * %d); }"


class CMakePackage(Case):
    def setUp(self):
        super().setUp()
        self.call("cmake", "--install", BUILD, "--prefix", "a prefix")

    def configure(self, *options, **more):
        return self.call("cmake", "-S", "a project", "-B", "a build", *options,
                         f"-DCMAKE_PREFIX_PATH={self.dir}/a prefix", **more)

    def check(self, generator):
        self.write("a project/CMakeLists.txt", PROJECT)
        self.write("a project/plus.cc", "int main() { try { throw 3; } catch (int n) { return n; } }")
        self.write("a project/tools/CMakeLists.txt", TOOLS)
        self.write("a project/tools/root.c", ROOT)
        self.write("a project/tools/maths.c", "")
        self.configure("-G", generator)
        for cube, root in [(8, "-2\n"), (27, "-3\n")]:
            self.write("a project/tools/maths.c", MATHS % cube)
            self.call("cmake", "--build", "a build")
            self.assertEqual(self.call("a build/box", "radix").stdout, root)
        self.assertFalse((self.dir / "a build/small").exists())
        self.call("cmake", "--install", "a build", "--prefix", "out")
        self.call("out/bin/box", "plus", status=3)

    def test_make(self):
        self.check("Unix Makefiles")

    def test_ninja(self):
        self.check("Ninja")

    def test_a_program_must_be_an_executable_target(self):
        self.write("a project/CMakeLists.txt", """cmake_minimum_required(VERSION 3.21)
            project(demo NONE)
            find_package(crunchgen REQUIRED)
            crunch_add_executable(box PROGRAMS nonesuch)""")
        self.assertIn("nonesuch is not an executable", self.configure(status=1).stderr)


if __name__ == "__main__":
    main()
