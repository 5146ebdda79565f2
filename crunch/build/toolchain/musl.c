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
#include "build/toolchain/probe.h"
#include "elf/draft.h"
#include "elf/machine.h"

#include <string.h>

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

static const struct musl_port *find_port(struct region *region, const struct facts *facts)
{
	for (const struct machine *machine = machines; machine->name; machine++)
		for (const struct musl_port *port = machine->musl_ports; port->debian; port++)
			if (probe_macro(region, facts, port->macros[0]) &&
			    probe_macro(region, facts, port->macros[1]))
				return port;
	return nullptr;
}

/* The folder in the cache that has the packages unpacked, which are fetched the first time. */
static const char *fetch(struct probe *probe, const struct musl_port *port)
{
	struct region *region = probe->region;
	struct process process = {};

	WORDS_ADD(region, &process.argv, "bash", "-c", ". \"$0\" && debian_packages \"$@\"",
	          path_of_data(region, "sources.sh"), port->debian, "musl", "musl-dev",
	          "linux-libc-dev");
	diag_progress(probe->diag, 0, 0,
	              region_printf(region, "fetching musl for %s", port->debian));
	char *said = process_output(
		region, probe->diag, probe->config->libc_place,
		region_printf(region, "fetching Debian's musl for %s", port->debian), &process);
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
	stamp_add(probe->region, &probe->stamp, target);
	return file_symlink(probe->diag, target, path_join(probe->region, probe->folder, name));
}

/*
 * Only the start files have debug information, and a linker that is older than their assembler may
 * crash on it, as binutils 2.40 does on RISC-V. So in the copies it is marked to be left out.
 */
static bool copy_start_files(struct probe *probe)
{
	static const char *const names[] = { "crt1.o", "Scrt1.o", "rcrt1.o", "crti.o", "crtn.o" };
	struct region *region = probe->region;
	const char *folder = path_join(region, probe->folder, "musl-start");

	if (!file_make_folders(region, probe->diag, folder))
		return false;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *from = region_printf(region, "%s/musl-lib/%s", probe->folder, names[i]);
		const char *to = path_join(region, folder, names[i]);

		if (!file_copy(from, to, 0666))
			return diag_error(probe->diag, IN_FILE(from), "cannot copy: %m");
		struct draft *draft = draft_open(region, probe->diag, to);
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

static bool link_musl(struct probe *probe, const struct facts *facts, const struct musl_port *port)
{
	struct region *region = probe->region;
	const char *triple = region_printf(region, "%s-linux-musl%s", port->processor, port->abi);
	const char *libc = region_printf(region, "/usr/lib/%s/libc.a", triple), *root = "";
	struct words kernel = {};

	stamp_add(region, &probe->stamp, libc);
	if (!file_is_regular(libc) && !(root = fetch(probe, port)))
		return false;
	if (*root)
		WORDS_ADD(region, &kernel, region_printf(region, "%s/usr/include", root),
		          region_printf(region, "%s/usr/include/%s-linux-gnu%s", root,
		                        port->processor, port->abi));
	else
		kernel = facts->headers;
	return link_here(probe, region_printf(region, "%s/usr/include/%s", root, triple),
	                 "musl-include") &&
	       link_here(probe, region_printf(region, "%s/usr/lib/%s", root, triple), "musl-lib") &&
	       copy_start_files(probe) && probe_lend_kernel_headers(probe, &kernel);
}

/* Its other libraries, such as libstdc++, were built against its own libc. */
static bool link_compiler_files(struct probe *probe, const struct words *driver)
{
	static const char *const names[] = { "libgcc.a",    "libgcc_eh.a",          "libgcov.a",
		                             "libatomic.a", "libatomic_asneeded.a", "crtbegin.o",
		                             "crtbeginS.o", "crtbeginT.o",          "crtend.o",
		                             "crtendS.o",   "crtfastmath.o" };
	struct region *region = probe->region;

	if (!file_make_folders(region, probe->diag,
	                       path_join(region, probe->folder, "compiler-lib")))
		return false;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *said = PROBE_ASK(
			probe, driver, region_printf(region, "-print-file-name=%s", names[i]));
		const char *path = said ? region_copy(region, said, strcspn(said, "\n")) : nullptr;

		if (!path || (*path == '/' &&
		              !link_here(probe, path, path_join(region, "compiler-lib", names[i]))))
			return false;
	}
	return true;
}

static void add_flag(struct probe *probe, struct words *driver, const char *option,
                     const char *name)
{
	words_add(probe->region, driver,
	          region_printf(probe->region, "%s%s/%s", option, probe->folder, name));
}

/* As a sysroot and as a GCC installation the folder is empty, which hides the real ones. */
static void add_clang_flags(struct probe *probe, struct words *driver, const char *loader)
{
	WORDS_ADD(probe->region, driver, "--start-no-unused-arguments", "-nostdlibinc",
	          "-static-libgcc",
	          region_printf(probe->region, "-Wl,-nostdlib,-dynamic-linker,%s", loader));
	add_flag(probe, driver, "--sysroot=", "");
	add_flag(probe, driver, "--gcc-toolchain=", "");
	add_flag(probe, driver, "-idirafter", "musl-include");
	add_flag(probe, driver, "-idirafter", "kernel-include");
	add_flag(probe, driver, "-B", "compiler-lib");
	add_flag(probe, driver, "-L", "musl-lib");
	add_flag(probe, driver, "-L", "compiler-lib");
	words_add(probe->region, driver, "--end-no-unused-arguments");
}

bool musl_adopt(struct probe *probe, const struct facts *facts, struct words *driver)
{
	struct region *region = probe->region;
	const struct musl_port *port = find_port(region, facts);

	if (!port)
		return diag_error(probe->diag, probe->config->libc_place,
		                  "there is no musl for the machine of '%s': it must be x86-64, "
		                  "aarch64, arm or riscv64",
		                  words_quote(region, driver));
	const char *loader = region_printf(region, "/lib/ld-musl-%s.so.1", port->loader);
	const char *text = region_printf(region, specs, loader);
	if (!probe->fresh &&
	    !(link_musl(probe, facts, port) && link_compiler_files(probe, driver) &&
	      file_write(region, probe->diag, path_join(region, probe->folder, "specs"), text,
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
