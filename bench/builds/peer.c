/* Other people's programs that have the config's names. */
#include "base/file.h"
#include "builds/build.h"

#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LIST_BYTES = 1 << 20 };

/* BusyBox and crunchgen answer --list, and toybox --long. */
static struct map list_names(const struct maker *maker, const char *box)
{
	static const char *const flags[] = { "--list", "--long" };
	struct region *region = maker->region;
	struct map names = {};

	for (size_t i = 0; i < COUNT_OF(flags) && !map_count(&names); i++) {
		struct process ask = { .log = path_join(region, maker->folder, "peer.log") };

		WORDS_ADD(region, &ask.argv, box, flags[i]);
		pid_t pid = process_start(region, &ask);
		if (pid < 0 || process_wait(pid) != 0)
			continue;
		for (char *rest = file_read(region, ask.log, MAX_LIST_BYTES, nullptr); rest;)
			map_put(region, &names, path_base(strsep(&rest, " \n")), box);
	}
	return names;
}

static const char *real_program(struct region *region, const char *path)
{
	return file_is_regular(path) && access(path, X_OK) == 0 ? path_real(region, path) : nullptr;
}

bool build_adopt(const struct maker *maker, struct build *build, const char *path)
{
	struct region *region = maker->region;
	struct map listed = {};

	if (!file_is_folder(path)) {
		build->box = real_program(region, path);
		if (!build->box)
			return diag_error(maker->diag, IN_FILE(path),
			                  "the peer '%s' is neither an executable nor a folder",
			                  build->name);
		listed = list_names(maker, build->box);
	}
	VEC_EACH (name, &maker->job->config->names) {
		const char *file = build->box;

		if (!file)
			file = real_program(region, path_join(region, path, name->name));
		else if (map_count(&listed) && !map_get(&listed, name->name))
			file = nullptr;
		if (file)
			build_add(maker, build, name, file);
	}
	if (!build->entries.count)
		build->problem = "it has none of the config's names";
	return true;
}
