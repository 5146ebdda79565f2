"""A seeded generator of programs and libraries that print what each of their names bound to.

The same few names are defined in many places and in many ways, so what a reference gets depends
on the whole link. Libraries are the same files in all programs, which makes their code shared.
"""
import random
from dataclasses import dataclass, field

FUNCTIONS = [f"f{i}" for i in range(7)]
VARIABLES = [f"v{i}" for i in range(5)]
CONSTANTS = [f"k{i}" for i in range(3)]
LOCALS = [f"t{i}" for i in range(2)]
TABLES = [f"p{i}" for i in range(2)]
NAMES = FUNCTIONS + VARIABLES + CONSTANTS + LOCALS + TABLES

PRELUDE = """int printf(const char *, ...); char *strdup(const char *); void free(void *);
typedef void function(int);
extern const int __start_set[] __attribute__((weak)), __stop_set[] __attribute__((weak));
int number(const void *address);
"""

# Numbers addresses in the order seen, so that identity shows and addresses do not.
NUMBER = """int number(const void *address) {
    static const void *seen[256]; int i = 0;
    if (!address) return -1;
    while (seen[i] && seen[i] != address) i++;
    seen[i] = address; return i;
}
"""


def declaration(name):
    return {"f": "void {}(int depth)", "v": "int {}", "k": "const int {}[2]",
            "t": "__thread int {}", "p": "function *{}[2]"}[name[0]].format(name)


@dataclass
class File:
    rng: random.Random
    tag: str
    defined: dict
    used: dict = field(default_factory=dict)

    def use(self, choices):
        name = self.rng.choice(choices)
        if name not in self.defined:
            self.used.setdefault(name, name[0] != "t" and self.rng.random() < 0.3)
        return name

    def statement(self):
        name = self.use(NAMES)
        guard = f"if (&{name}) " if self.used.get(name) else ""
        if name[0] == "f" and self.rng.random() < 0.25:
            return f'printf("&{name} %d\\n", number({name}));'
        return guard + {
            "f": f"{name}(depth - 1);",
            "v": f'printf("{name} %d %d\\n", {name}++, number(&{name}));',
            "k": f'printf("{name} %d %d\\n", {name}[depth & 1], number({name}));',
            "t": f'printf("{name} %d\\n", {name}++);',
            "p": f'{{ function *f = {name}[depth & 1]; printf("{name} %d\\n", number(f));'
                 " if (f) f(depth - 1); }",
        }[name[0]]

    def body(self, most):
        return " ".join(self.statement() for _ in range(self.rng.randint(0, most)))

    def definition(self, name, strength):
        if strength == "common":
            return f"__attribute__((common, aligned({self.rng.choice([4, 4, 64])}))) int {name};"
        head = ("__attribute__((weak)) " if strength == "weak" else "") + declaration(name)
        # Few values and few labels, so that different files often have equal contents.
        value = self.rng.choice([0, 1, 2, self.rng.randrange(1000)])
        if name[0] == "f":
            label = self.rng.choice([self.tag, self.tag, "twin"])
            return (f'{head} {{ static int calls; if (depth < 0) return;'
                    f' printf("{label} %d\\n", calls++); {self.body(3)} }}')
        if name[0] == "p":
            return f"{head} = {{ {self.use(FUNCTIONS)}, {self.use(FUNCTIONS)} }};"
        return f"{head} = {{ {value} }};"

    def source(self, main=False):
        rng = self.rng
        parts = [self.definition(name, strength) for name, strength in self.defined.items()]
        for kind in ("constructor", "destructor"):
            if rng.random() < 0.3:
                priority = rng.choice(["", "", "(200)", "(300)"])
                parts.append(f"__attribute__(({kind}{priority})) static void {kind}(void) {{"
                             f' int depth = 1; printf("{kind} {self.tag}\\n"); {self.body(1)} }}')
        if rng.random() < 0.25:
            parts.append('__attribute__((section("set"), used)) static const int entry'
                         f" = {rng.randrange(100)};")
        if main:
            parts.append(f'{NUMBER}int main(void) {{ int depth = 4; char *volatile s = "main";'
                         ' s = strdup(s); printf("%s\\n", s); free(s);'
                         ' for (const int *e = __start_set; e < __stop_set; e++)'
                         f' printf("set %d\\n", *e); {self.statement()} {self.body(8)}'
                         f" return {rng.randrange(4)}; }}")
        weak = {**{name: how == "weak" for name, how in self.defined.items()}, **self.used}
        declarations = [f"extern {declaration(name)}{' __attribute__((weak))' if is_weak else ''};"
                        for name, is_weak in weak.items()]
        return PRELUDE + "\n".join(declarations + parts) + "\n"


def random_file(rng, tag, names, strong_share, main=False):
    def strength(name):
        if name[0] == "v" and rng.random() < 0.35:
            return "common"
        return "strong" if rng.random() < strong_share else "weak"
    return File(rng, tag, {name: strength(name) for name in names}).source(main)


@dataclass
class World:
    sources: dict    # file stem -> text
    libraries: dict  # name -> stems
    programs: dict   # name -> (stems, link arguments)
    cflags: list


def generate(seed):
    rng = random.Random(seed)
    world = World({}, {}, {}, [rng.choice(["-O0", "-O1", "-Os"]), rng.choice(["-fpie", "-fno-pie"]),
                               *rng.choice([[], ["-ffunction-sections", "-fdata-sections"]])])
    for library in ("x", "y"):
        world.libraries[library] = [f"{library}{i}" for i in range(3)]
        for stem in world.libraries[library]:
            world.sources[stem] = random_file(rng, stem, rng.sample(NAMES, rng.randint(1, 4)), 0.4)
    # The last library defines every name weakly, so that most links succeed.
    world.libraries["z"] = ["z0", "z1"]
    shuffled = rng.sample(NAMES, len(NAMES))
    for stem, names in (("z0", shuffled[::2]), ("z1", shuffled[1::2])):
        world.sources[stem] = File(rng, stem, dict.fromkeys(names, "weak")).source()
    world.sources["both"] = random_file(rng, "both", rng.sample(NAMES, 2), 0.2)
    for program in ("a", "b", "c"):
        world.sources[program] = random_file(rng, program, rng.sample(NAMES, rng.randint(0, 4)),
                                             0.6, main=True)
        libraries = [f"-l{name}" for name in rng.choices("xy", k=rng.randint(0, 3))]
        form = rng.random()
        if form < 0.25:
            libraries = ["-Wl,--start-group", *libraries, "-Wl,--end-group"]
        elif form < 0.35:
            libraries = ["-Wl,--whole-archive", *libraries[:1], "-Wl,--no-whole-archive"]
        elif form < 0.45:
            libraries = ["-u", rng.choice(NAMES), *libraries]
        stems = rng.choice([[program], [program, "both"], ["both", program]])
        world.programs[program] = (stems, ["-L.", *libraries, "-lz"])
    return world
