#include "capture/depends.h"

#include "base/file.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

static struct words search_path(struct arena *arena, const struct words *command)
{
	struct words folders = {};

	VEC_EACH (word, command) {
		static const char *const options[] = { "-I", "-iquote", "-isystem" };

		for (size_t i = 0; i < COUNT_OF(options); i++) {
			const char *folder = text_after(*word, options[i]);

			if (folder)
				WORDS_ADD(arena, &folders, *folder ? folder : word[1]);
		}
	}
	return folders;
}

/* What an #include line most likely called the header; null if it is on no given folder. */
static const char *included_as(const char *header, const struct words *folders)
{
	const char *name = nullptr;

	VEC_EACH (folder, folders) {
		const char *rest = text_after(header, *folder);

		if (rest && *rest == '/' && (!name || rest >= name))
			name = rest + 1;
	}
	return name;
}

/* The compiler does not report what the assembler reads. */
static void add_assembler_inputs(struct arena *arena, struct words *files, const char *source,
                                 const struct words *folders)
{
	static const char *const directives[] = { ".incbin", ".include" };
	const char *text = file_read(arena, source, SIZE_MAX, nullptr);

	for (size_t i = 0; text && i < COUNT_OF(directives); i++) {
		for (const char *at = text; (at = strstr(at, directives[i]));) {
			at += strlen(directives[i]);
			at += strspn(at, " \t\\");
			if (*at != '"')
				continue;
			const char *name = arena_copy(arena, at + 1, strcspn(at + 1, "\\\"\n"));
			words_add(arena, files, name);
			VEC_EACH (folder, folders)
				words_add(arena, files, path_join(arena, *folder, name));
		}
	}
}

static bool changed_since(const char *path, struct timespec time)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	       (status.st_ctim.tv_sec != time.tv_sec ? status.st_ctim.tv_sec > time.tv_sec
	                                             : status.st_ctim.tv_nsec > time.tv_nsec);
}

bool depends_stamp(struct arena *arena, struct stamp *stamp, const struct words *rule,
                   const struct words *command, struct timespec started)
{
	struct words folders = search_path(arena, command), files = {};
	bool steady = true;

	if (rule->count < 2)
		return true;
	words_add(arena, &folders, path_folder(arena, rule->items[1]));
	words_add_list(arena, &files, rule->items + 1);
	add_assembler_inputs(arena, &files, rule->items[1], &folders);
	for (size_t i = 2; i < rule->count; i++) {
		const char *name = included_as(rule->items[i], &folders);
		const char *system = strstr(rule->items[i], "/include/");

		/* The many private headers of libc are no names that a user would give one. */
		if (!name && system && (strstr(system, "/bits/") || strstr(system, "/c++/")))
			continue;
		VEC_EACH (folder, &folders)
			words_add(
				arena, &files,
				path_join(arena, *folder, name ? name : path_base(rule->items[i])));
	}
	VEC_EACH (file, &files) {
		if (file_is_folder(*file))
			continue;
		stamp_add(arena, stamp, *file);
		steady = steady && !changed_since(*file, started);
	}
	return steady;
}
