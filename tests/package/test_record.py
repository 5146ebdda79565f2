"""crunchgen record, and the links directive."""
from harness import CRUNCHGEN, main
from trees import SOURCES, PackageCase, says


class Record(PackageCase):
    def record(self, *command, **options):
        return self.call(CRUNCHGEN, "record", "-o", "my.links", "--", *command, **options)

    def test_the_record_survives_a_second_make_and_follows_a_third(self):
        self.plain()
        self.record("make", "-C", "pkg")
        text = (self.dir / "my.links").read_text()
        self.assertTrue(text.startswith("crunchgen-links 1\n"))
        self.assertEqual(self.call("pkg/hello").stdout, "hello world\n")
        self.record("make", "-C", "pkg")
        self.assertEqual((self.dir / "my.links").read_text(), text)
        self.assertFalse((self.dir / "my.links.files").exists())
        self.crunch("links my.links\nprogs hello\n")
        self.assertEqual(self.output("hello"), "hello world\n")

        self.write("pkg/greet.c", SOURCES["greet.c"].replace("hello", "bye"))
        self.call("make", "-C", "pkg")
        self.crunch("links my.links\nprogs hi\nspecial hi from my:hello\n")
        self.assertEqual(self.output("hi"), "bye world\n")

    def test_the_last_link_wins_and_its_objects_are_kept(self):
        self.tree(".", {"a.c": says("a"), "b.c": says("b"), "odd \\name.c": says("odd")})
        self.record("sh", "-c", "cc -o p a.c; musl-gcc -c b.c; musl-gcc -o p b.o; rm b.o")
        self.record("/usr/bin/musl-gcc", "-o", "q", "odd \\name.c")
        self.crunch("cc musl-gcc\nlinks my.links\nprogs p q\n")
        self.assertEqual(self.output("p") + self.output("q"), "b\nodd\n")
        self.assertEqual(len(list((self.dir / "my.links.files").rglob("*.o"))), 2)
        self.call("cc", "-o", "q", "a.c")
        self.record("cc", "-o", "other", "a.c")
        self.assertIn("q has changed since it was recorded",
                      self.crunch("cc musl-gcc\nlinks my.links\nprogs q\n").stderr)

    def test_a_link_that_was_not_seen_leaves_no_older_one_in_its_place(self):
        self.tree(".", {"a.c": says("a"), "b.c": says("b")})
        self.call("cc", "-c", "a.c", "b.c")
        seen, unseen = "cc -o p a.o", "env -i PATH=/usr/bin cc -o p b.o"
        for runs in ([seen, unseen], [f"{seen}; {unseen}"]):
            with self.subTest(runs):
                warnings = [self.record("sh", "-c", run).stderr for run in runs]
                self.assertIn("/p was made again unseen", warnings[-1])
                errors = self.crunch("links my.links\nprogs p\n", status=1).stderr
                self.assertIn("cannot find the program 'p'", errors)
                self.assertIn("cleared environment", errors)
        self.call("env", "-i", "PATH=/usr/bin", CRUNCHGEN, "record", "-o", "my.links",
                  "cc", "-o", "p", "b.o")
        self.crunch("links my.links\nprogs p\n")
        self.assertEqual(self.output("p"), "b\n")

    def test_stripping_and_a_plain_make_keep_the_link(self):
        self.plain()
        self.assertEqual(self.record("sh", "-c", "make -sC pkg; strip pkg/hello").stderr, "")
        self.write("pkg/greet.c", SOURCES["greet.c"].replace("hello", "bye"))
        self.call("make", "-C", "pkg")
        self.assertEqual(self.record("make", "-C", "pkg").stderr, "")
        self.crunch("links my.links\nprogs hello\n")
        self.assertEqual(self.output("hello"), "bye world\n")

    def test_a_run_inside_another_keeps_the_outer_ones_link(self):
        self.tree(".", {"a.c": says("a"), "b.c": says("b")})
        self.record("cc", "-o", "p", "a.c")
        inner = f"{CRUNCHGEN} record -o my.links env CRUNCH_RECORDER=$CRUNCH_RECORDER cc -o p b.c"
        self.assertEqual(self.record("sh", "-c", inner).stderr, "")
        self.crunch("links my.links\nprogs p\n")
        self.assertEqual(self.output("p"), "b\n")

    def test_a_build_that_was_configured_beforehand(self):
        self.tree("pkg", {**SOURCES, "CMakeLists.txt": "cmake_minimum_required(VERSION 3.13)\n"
                          "project(p C)\nadd_executable(hello hello.c greet.c)\n"})
        self.call("cmake", "-S", "pkg", "-B", "out", "-GNinja")
        self.record("ninja", "-C", "out", env={"CMAKE_NINJA_FORCE_RESPONSE_FILE": "1"})
        self.crunch("links my.links\nprogs hello\n")
        self.assertEqual(self.output("hello"), "hello world\n")

    def test_a_failed_command_keeps_its_status_and_its_links(self):
        self.write("a.c", says("a"))
        done = self.record("sh", "-c", "cc -o a a.c; cc -o conftest a.c; cc -o bad no.o; exit 2",
                           status=2)
        self.assertNotIn("usage", done.stderr)
        text = (self.dir / "my.links").read_text()
        self.assertEqual([line for line in text.splitlines() if line.startswith("link ")],
                         [f"link {self.dir}/a"])

    def test_mistakes(self):
        self.assertIn("cannot run 'nonesuch'", self.record("nonesuch", status=127).stderr)
        self.assertIn("linked no program", self.record("true").stderr)
        self.assertIn("usage:", self.call(CRUNCHGEN, "record", "make", status=2).stderr)
        self.write("my.links", "precious\n")
        self.assertIn("not a link record", self.record("touch", "ran", status=1).stderr)
        self.assertEqual((self.dir / "my.links").read_text(), "precious\n")
        self.assertFalse((self.dir / "ran").exists())
        self.assertIn("box.conf:1: cannot read the link record",
                      self.crunch("links absent\nprogs a\n", status=1).stderr)


if __name__ == "__main__":
    main()
