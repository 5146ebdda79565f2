/*
 * "libc musl" points a compiler at Debian's musl for its machine, and away from its own libc. The
 * compiler is given one folder, WORK/toolchain, in which symlinks lead to everything that it may
 * use:
 *
 *     musl-include, kernel-include   the headers
 *     musl-lib                       musl's libraries
 *     musl-start                     copies of its start files
 *     compiler-lib                   what the compiler brings that suits any libc, such as libgcc
 */
#include "base/file.h"
#include "base/process.h"
#include "elf/draft.h"
#include "toolchain/probe.h"

#include <string.h>

static const struct port {
	const char *macros[2]; /* that a compiler for it defines */
	const char *debian, *processor, *abi, *loader;
} ports[] = {
	{ { "__x86_64__", "__LP64__" }, "amd64", "x86_64", "", "x86_64" },
	{ { "__AARCH64EL__", "__LP64__" }, "arm64", "aarch64", "", "aarch64" },
	{ { "__ARMEL__", "__ARM_PCS_VFP" }, "armhf", "arm", "eabihf", "armhf" },
	{ { "__ARMEL__", "__ARM_EABI__" }, "armel", "arm", "eabi", "arm" },
	{ { "__riscv_float_abi_double", "__LP64__" }, "riscv64", "riscv64", "", "riscv64" },
};

/*
 * NAME%s makes gcc look for NAME in its -B folders, so no path has to be written here. Replacing
 * link_libgcc drops the system's library folders, and -nostdlib drops the linker's own.
 */
static const char specs[] =
	"*cpp:\n+ -nostdinc -idirafter musl-include%%s -idirafter include%%s -idirafter "
	"kernel-include%%s\n\n"
	"*link_libgcc:\n-L musl-lib%%s -L compiler-lib%%s\n\n"
	"*libgcc:\n-lgcc %%:if-exists(libgcc_eh.a%%s)\n\n"
	"*lib:\n-lc\n\n"
	"*link:\n+ -nostdlib %%{!static:%%{!static-pie:%%{!shared:-dynamic-linker %s}}}\n\n";

static const struct port *find_port(struct arena *arena, const struct facts *facts)
{
	for (const struct port *port = ports; port < ports + COUNT_OF(ports); port++)
		if (probe_macro(arena, facts, port->macros[0]) &&
		    probe_macro(arena, facts, port->macros[1]))
			return port;
	return nullptr;
}

/* The folder in the cache that has the packages unpacked, which are fetched the first time. */
static const char *fetch(struct probe *probe, const struct port *port)
{
	struct arena *arena = probe->arena;
	struct process process = {};

	WORDS_ADD(arena, &process.argv, "bash", "-c", ". \"$0\" && debian_packages \"$@\"",
	          path_of_data(arena, "sources.sh"), port->debian, "musl", "musl-dev",
	          "linux-libc-dev");
	diag_progress(probe->diag, 0, 0, arena_printf(arena, "fetching musl for %s", port->debian));
	char *said = process_output(
		arena, probe->diag, probe->config->libc_place,
		arena_printf(arena, "fetching Debian's musl for %s", port->debian), &process);
	const char *folder = nullptr;
	for (const char *line; (line = strsep(&said, "\n"));)
		folder = *line ? line : folder;
	if (!folder)
		diag_note(probe->diag,
		          "install musl-dev:%s, or name a compiler for musl on the cc line",
		          port->debian);
	return folder;
}

static bool link_here(struct probe *probe, const char *target, const char *name)
{
	stamp_add(probe->arena, &probe->stamp, target);
	return file_symlink(probe->diag, target, path_join(probe->arena, probe->folder, name));
}

/*
 * Only the start files have debug information, and a linker that is older than their assembler may
 * crash on it, as binutils 2.40 does on RISC-V. So in the copies it is marked to be left out.
 */
static bool copy_start_files(struct probe *probe)
{
	static const char *const names[] = { "crt1.o", "Scrt1.o", "rcrt1.o", "crti.o", "crtn.o" };
	struct arena *arena = probe->arena;
	const char *folder = path_join(arena, probe->folder, "musl-start");

	if (!file_make_folders(arena, probe->diag, folder))
		return false;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *from = arena_printf(arena, "%s/musl-lib/%s", probe->folder, names[i]);
		const char *to = path_join(arena, folder, names[i]);

		if (!file_copy(from, to, 0666))
			return diag_error(probe->diag, IN_FILE(from), "cannot copy: %m");
		struct draft *draft = draft_open(arena, probe->diag, to);
		if (!draft)
			return false;
		VEC_EACH (section, &draft->sections)
			if (strstr(section->name, ".debug_"))
				section->header.sh_flags |= SHF_EXCLUDE;
		if (!draft_save(draft, probe->diag, to))
			return false;
	}
	return true;
}

static bool link_musl(struct probe *probe, const struct facts *facts, const struct port *port)
{
	struct arena *arena = probe->arena;
	const char *triple = arena_printf(arena, "%s-linux-musl%s", port->processor, port->abi);
	const char *libc = arena_printf(arena, "/usr/lib/%s/libc.a", triple), *root = "";
	struct words kernel = {};

	stamp_add(arena, &probe->stamp, libc);
	if (!file_is_regular(libc) && !(root = fetch(probe, port)))
		return false;
	if (*root)
		WORDS_ADD(arena, &kernel, arena_printf(arena, "%s/usr/include", root),
		          arena_printf(arena, "%s/usr/include/%s-linux-gnu%s", root,
		                       port->processor, port->abi));
	else
		kernel = facts->headers;
	return link_here(probe, arena_printf(arena, "%s/usr/include/%s", root, triple),
	                 "musl-include") &&
	       link_here(probe, arena_printf(arena, "%s/usr/lib/%s", root, triple), "musl-lib") &&
	       copy_start_files(probe) && probe_lend_kernel_headers(probe, &kernel);
}

/* Its other libraries, such as libstdc++, were built against its own libc. */
static bool link_compiler_files(struct probe *probe, const struct words *driver)
{
	static const char *const names[] = { "libgcc.a",    "libgcc_eh.a",          "libgcov.a",
		                             "libatomic.a", "libatomic_asneeded.a", "crtbegin.o",
		                             "crtbeginS.o", "crtbeginT.o",          "crtend.o",
		                             "crtendS.o",   "crtfastmath.o" };
	struct arena *arena = probe->arena;

	if (!file_make_folders(arena, probe->diag, path_join(arena, probe->folder, "compiler-lib")))
		return false;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *said = PROBE_ASK(probe, driver,
		                             arena_printf(arena, "-print-file-name=%s", names[i]));
		const char *path = said ? arena_copy(arena, said, strcspn(said, "\n")) : nullptr;

		if (!path || (*path == '/' &&
		              !link_here(probe, path, path_join(arena, "compiler-lib", names[i]))))
			return false;
	}
	return true;
}

static void add_flag(struct probe *probe, struct words *driver, const char *option,
                     const char *name)
{
	words_add(probe->arena, driver,
	          arena_printf(probe->arena, "%s%s/%s", option, probe->folder, name));
}

/* As a sysroot and as a GCC installation the folder is empty, which hides the real ones. */
static void add_clang_flags(struct probe *probe, struct words *driver, const char *loader)
{
	WORDS_ADD(probe->arena, driver, "--start-no-unused-arguments", "-nostdlibinc",
	          "-static-libgcc",
	          arena_printf(probe->arena, "-Wl,-nostdlib,-dynamic-linker,%s", loader));
	add_flag(probe, driver, "--sysroot=", "");
	add_flag(probe, driver, "--gcc-toolchain=", "");
	add_flag(probe, driver, "-idirafter", "musl-include");
	add_flag(probe, driver, "-idirafter", "kernel-include");
	add_flag(probe, driver, "-B", "compiler-lib");
	add_flag(probe, driver, "-L", "musl-lib");
	add_flag(probe, driver, "-L", "compiler-lib");
	words_add(probe->arena, driver, "--end-no-unused-arguments");
}

bool musl_adopt(struct probe *probe, const struct facts *facts, struct words *driver)
{
	struct arena *arena = probe->arena;
	const struct port *port = find_port(arena, facts);

	if (!port)
		return diag_error(probe->diag, probe->config->libc_place,
		                  "there is no musl for the machine of '%s': it must be x86-64, "
		                  "aarch64, arm or riscv64",
		                  words_quote(arena, driver));
	const char *loader = arena_printf(arena, "/lib/ld-musl-%s.so.1", port->loader);
	const char *text = arena_printf(arena, specs, loader);
	if (!probe->fresh &&
	    !(link_musl(probe, facts, port) && link_compiler_files(probe, driver) &&
	      file_write(arena, probe->diag, path_join(arena, probe->folder, "specs"), text,
	                 strlen(text), 0666)))
		return false;
	add_flag(probe, driver, "-B", "musl-start/");
	if (facts->clang) {
		add_clang_flags(probe, driver, loader);
	} else {
		add_flag(probe, driver, "-B", "");
		add_flag(probe, driver, "-specs=", "specs");
	}
	return true;
}
