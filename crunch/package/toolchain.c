#include "package/toolchain.h"

#include "base/file.h"
#include "base/process.h"

#include <string.h>
#include <sys/utsname.h>

struct probe {
	struct arena *arena;
	struct diag *diag;
	struct place place;
	const struct config *config;
};

static char *ask(const struct probe *probe, const char *question)
{
	struct process process = { 0 };
	struct words words = words_split(probe->arena, question);

	words_add_all(probe->arena, &process.argv, &probe->config->cc);
	words_add_all(probe->arena, &process.argv, &probe->config->cflags);
	words_add_all(probe->arena, &process.argv, &words);
	words_add(probe->arena, &process.environment, "LC_ALL=C");
	return process_output(probe->arena, probe->diag, probe->place,
	                      "asking the compiler about itself", &process);
}

const char *toolchain_processor(struct arena *arena, const struct toolchain *toolchain)
{
	return arena_copy(arena, toolchain->target, strcspn(toolchain->target, "-"));
}

static bool runs_here(const char *processor)
{
	struct utsname host;

	if (uname(&host) != 0 || strcmp(host.machine, processor) == 0)
		return true;
	return (text_ends_with(processor, "86") && strstr(host.machine, "86")) ||
	       (text_after(processor, "arm") && text_after(host.machine, "arm")) ||
	       (text_after(processor, "powerpc") && text_after(host.machine, "ppc"));
}

/* -### prints each command on a line that begins with a space. */
static void read_commands(struct arena *arena, char *text, struct toolchain *toolchain)
{
	while (text) {
		const char *line = strsep(&text, "\n");
		const char *target = text_after(line, "Target: ");
		const char *driver = text_after(line, "COLLECT_GCC=");
		const char *specs = text_after(line, "Reading specs from ");
		struct words words = words_split(arena, *line == ' ' ? line : "");
		const char *name = driver ? driver : words.count ? words.items[0] : NULL;
		const char *part = name ? process_find(arena, name) : specs;

		if (target)
			toolchain->target = target;
		if (part)
			words_add(arena, &toolchain->parts, part);
		VEC_EACH (word, &words) {
			const char *folder = text_after(*word, "-L");

			if (folder && !toolchain->libc &&
			    file_is_regular(path_join(arena, folder, "libc.a")))
				toolchain->libc = folder;
		}
	}
}

/* musl-gcc sees only musl's headers. It gets the kernel's, and none of glibc's beside them. */
static bool lend_kernel_headers(const struct probe *probe, struct toolchain *toolchain,
                                const char *folder)
{
	static const char *const names[] = { "linux", "asm", "asm-generic", "mtd",  "sound",
		                             "rdma",  "drm", "video",       "misc", "xen" };
	struct arena *arena = probe->arena;
	const char *processor = toolchain_processor(arena, toolchain);
	const char *roots[] = { arena_printf(arena, "/usr/%s/include", toolchain->target),
		                arena_printf(arena, "/usr/include/%s", toolchain->target),
		                arena_printf(arena, "/usr/include/%s-linux-gnu", processor),
		                "/usr/include" };

	toolchain->headers = path_join(arena, folder, ".kernel-headers");
	if (!file_make_folders(arena, probe->diag, toolchain->headers))
		return false;
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		for (size_t j = 0; j < COUNT_OF(roots); j++) {
			const char *path = path_join(arena, roots[j], names[i]);

			if (!file_is_folder(path))
				continue;
			if (!file_symlink(probe->diag, path,
			                  path_join(arena, toolchain->headers, names[i])))
				return false;
			break;
		}
	}
	return true;
}

const struct toolchain *toolchain_probe(struct arena *arena, struct diag *diag, struct place place,
                                        const struct config *config, const char *folder)
{
	struct probe probe = { arena, diag, place, config };
	struct toolchain *toolchain = ARENA_NEW(arena, struct toolchain);
	char *commands = ask(&probe, "-### -x c /dev/null -o /dev/null");
	char *search = commands ? ask(&probe, "-E -v -x c /dev/null -o /dev/null") : NULL;
	bool sees_kernel = false;

	if (!search)
		return NULL;
	toolchain->target = "";
	read_commands(arena, commands, toolchain);
	toolchain->is_cross =
		*toolchain->target && !runs_here(toolchain_processor(arena, toolchain));
	toolchain->has_own_libc = toolchain->is_cross || !strstr(search, "\n /usr/include\n");
	while (search) {
		const char *path = text_after(strsep(&search, "\n"), " ");

		sees_kernel |= path && file_is_regular(path_join(arena, path, "linux/version.h"));
	}
	return sees_kernel || lend_kernel_headers(&probe, toolchain, folder) ? toolchain : NULL;
}
