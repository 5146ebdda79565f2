"""A seeded generator of programs and libraries that print what each of their names bound to.

The same few names are defined in many places and in many ways, so what a reference gets depends
on the whole link. Libraries are the same files in all programs, which makes their code shared.
Each program has a compiler, libc, linker and flags of its own.
"""
import random
from dataclasses import dataclass, field

FUNCTIONS = [f"f{i}" for i in range(7)]
VARIABLES = [f"v{i}" for i in range(5)]
CONSTANTS = [f"k{i}" for i in range(3)]
LOCALS = [f"t{i}" for i in range(2)]
TABLES = [f"p{i}" for i in range(2)]
PACKED = ["s0", "u0"]  # the second is thread-local
NAMES = FUNCTIONS + VARIABLES + CONSTANTS + LOCALS + TABLES + PACKED
SECTIONS = [".rodata.table", ".data.table", ".data.rel.ro.table", ".bss.table"]

PRELUDE = """int printf(const char *, ...); char *strdup(const char *); void free(void *);
typedef void function(int);
extern const int __start_set[] __attribute__((weak)), __stop_set[] __attribute__((weak));
int number(const void *address);
struct __attribute__((packed)) packed { char before; function *f; short between; int *v; char after; };
struct listed { long section; const int *entry; };
extern const struct listed __start_listed[] __attribute__((weak)), __stop_listed[] __attribute__((weak));
void many(long, long, long, long, long, long, long, function *);
"""

# Numbers addresses in the order seen, so that identity shows and addresses do not.
NUMBER = """int number(const void *address) {
    static const void *seen[256]; int i = 0;
    if (!address) return -1;
    while (seen[i] && seen[i] != address) i++;
    seen[i] = address; return i;
}
__attribute__((noinline, weak)) void many(long a, long b, long c, long d, long e, long f, long g, function *h) {
    printf("many %d\\n", number(h));
}
/* The order of the entries in each section that the files name. */
static void list(void) {
    for (const struct listed *a = __start_listed; a < __stop_listed; a++)
        for (const struct listed *b = __start_listed; b < a; b++)
            if (a->section == b->section)
                printf("listed %d %d %d\\n", *a->entry, *b->entry, (long)a->entry < (long)b->entry);
}
"""


def declaration(name):
    return {"f": "void {}(int depth)", "v": "int {}", "k": "const int {}[2]",
            "t": "__thread int {}", "p": "function *{}[2]",
            "s": "struct packed {}", "u": "__thread struct packed {}"}[name[0]].format(name)


@dataclass
class File:
    rng: random.Random
    tag: str
    defined: dict
    used: dict = field(default_factory=dict)

    def use(self, choices):
        name = self.rng.choice(choices)
        if name not in self.defined:
            self.used.setdefault(name, name[0] not in "tu" and self.rng.random() < 0.3)
        return name

    def statement(self):
        name = self.use(NAMES)
        guard = f"if (&{name}) " if self.used.get(name) else ""
        if name[0] == "f" and self.rng.random() < 0.25:
            return self.rng.choice([f'printf("&{name} %d\\n", number({name}));',
                                    f"many(depth, 2, 3, 4, 5, 6, 7, {name});"])
        if name[0] in "su":
            return (f'{guard}printf("{name} %d %d %d %d %d\\n", {name}.before, number({name}.f),'
                    f" {name}.between, number({name}.v), {name}.after++);")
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
        if name[0] in "su":
            return f"{head} = {{ {value % 99}, {self.use(FUNCTIONS)}, -1, &{self.use(VARIABLES)}, 7 }};"
        align = self.rng.choice([4, 4, 4, 32, 256, 4096])
        return (f"__attribute__((aligned({align}))) {head} = {{ {value} }};" if name[0] != "t" or align < 4096
                else f"{head} = {{ {value} }};")

    def source(self, main=False):
        rng = self.rng
        parts = [self.definition(name, strength) for name, strength in self.defined.items()]
        for kind in ("constructor", "destructor"):
            if rng.random() < 0.3:
                priority = rng.choice(["", "", "(200)", "(300)"])
                parts.append(f"__attribute__(({kind}{priority})) static void {kind}(void) {{"
                             f' int depth = 1; printf("{kind} {self.tag}\\n"); {self.body(1)} }}')
        if rng.random() < 0.25:
            parts.append(f'__attribute__((section("set"), used{rng.choice(["", ", retain"])}))'
                         f" static const int entry = {rng.randrange(100)};")
        if rng.random() < 0.5:
            section = rng.choice(SECTIONS)
            value = 0 if "bss" in section else rng.randrange(100)
            parts.append(f'__attribute__((section("{section}"), aligned({rng.choice([4, 16])})))'
                         f' static {"const " * ("rodata" in section)}int row = {value};\n'
                         '__attribute__((section("listed"), used, retain, aligned(8))) static const struct listed'
                         f" listing = {{ {SECTIONS.index(section)}, &row }};")
        if main:
            parts.append(f'{NUMBER}int main(void) {{ int depth = 4; char *volatile s = "main";'
                         ' s = strdup(s); printf("%s\\n", s); free(s);'
                         ' for (const int *e = __start_set; e < __stop_set; e++)'
                         f' printf("set %d\\n", *e); list(); {self.statement()} {self.body(8)}'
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
class Program:
    toolchain: str
    cflags: list
    stems: list
    arguments: list  # for the link


@dataclass
class World:
    sources: dict    # file stem -> text
    libraries: dict  # name -> stems
    programs: dict   # name -> Program, in the order of the config
    cflags: list     # of the files that programs share


# musl is by far the quickest to link, so it gets the most programs.
TOOLCHAINS = ["musl"] * 5 + ["musl-gcc"] * 3 + ["musl-gcc-lld"] * 2 + ["clang-musl", "glibc", "clang-lld"]


def sometimes(rng, share, *flags):
    return list(flags) if rng.random() < share else []


def random_cflags(rng, toolchain):
    flags = [rng.choice(["-O0", "-O1", "-O2", "-Os"]), rng.choice(["-fpie", "-fno-pie", "-fPIC"]),
             *sometimes(rng, 0.5, "-ffunction-sections", "-fdata-sections"),
             *sometimes(rng, 0.2, "-g"), *sometimes(rng, 0.1, "-fno-plt"),
             *sometimes(rng, 0.3, "-ftls-model=" + rng.choice(["local-dynamic", "initial-exec", "local-exec"]))]
    if "clang" in toolchain:
        return flags + sometimes(rng, 0.3, "-Wa,--crel,--allow-experimental-crel")
    return flags + sometimes(rng, 0.25, "-mtls-dialect=gnu2")


def random_program(rng, stems, libraries):
    toolchain = rng.choice(TOOLCHAINS)
    cflags = random_cflags(rng, toolchain)
    if toolchain != "musl-gcc-lld" and rng.random() < 0.12:
        cflags += ["-flto", *sometimes(rng, 0.4, "-ffat-lto-objects")]
    flags = sometimes(rng, 0.3, "-Wl,--gc-sections", *sometimes(rng, 0.4, "-Wl,-z,start-stop-gc"))
    flags += sometimes(rng, 0.1, "-Wl,--sort-section=" + rng.choice(["name", "alignment"]))
    flags += sometimes(rng, 0.1, "-Wl,-z,max-page-size=65536")
    return Program(toolchain, cflags, stems, [*flags, "-L.", *libraries, "-lz"])


def generate(seed):
    rng = random.Random(seed)
    world = World({}, {}, {}, random_cflags(rng, "musl-gcc"))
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
    for program in rng.sample("abc", 3):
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
        world.programs[program] = random_program(rng, stems, libraries)
    return world
