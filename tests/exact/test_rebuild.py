"""The crunch itself is skipped when nothing changed, and never when something did."""
import os

from harness import Case, main


class Rebuild(Case):
    def library(self, folder, value):
        self.write("value.c", f"int value(void) {{ return {value}; }}")
        self.call("musl-gcc", "-c", "value.c")
        (self.dir / folder).mkdir(exist_ok=True)
        self.call("ar", "rcs", f"{folder}/libvalue.a", "value.o")

    def test_changes(self):
        self.write("a.c", "int value(void); int main(void) { return value(); }")
        config = "cc musl-gcc\nsrcdirs .\nprogs a\nlibs -Lfirst -Lsecond -lvalue\n"
        (self.dir / "first").mkdir()
        for folder, value in (("second", 1), ("second", 2), ("first", 3)):
            self.library(folder, value)
            self.crunch(config)
            self.call("./box", "a", status=value)
        os.link(self.dir / "box", self.dir / "a")
        self.crunch(config)
        self.assertTrue((self.dir / "box").samefile(self.dir / "a"))
        self.write("box", "damaged")
        self.crunch(config + "ln a b\n")
        self.call("./box", "b", status=3)


main()
