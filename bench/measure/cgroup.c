#include "measure/cgroup.h"

#include "base/file.h"
#include "base/words.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROOT "/sys/fs/cgroup"

static bool set(struct arena *arena, const char *group, const char *name, long value)
{
	int fd = open(path_join(arena, group, name), O_WRONLY | O_CLOEXEC);
	bool ok = fd >= 0 && dprintf(fd, "%ld", value) > 0;

	if (fd >= 0)
		close(fd);
	return ok;
}

static void remove_group(void *group)
{
	rmdir(group);
}

static const char *make_inside(struct arena *arena, const char *parent, long bytes)
{
	char *group = arena_printf(arena, "%s/crunchbench-%d", parent, getpid());

	if (mkdir(group, 0755) != 0)
		return nullptr;
	arena_defer(arena, remove_group, group);
	if (set(arena, group, "memory.max", bytes))
		set(arena, group, "memory.swap.max", 0);
	else if (set(arena, group, "memory.limit_in_bytes", bytes))
		set(arena, group, "memory.memsw.limit_in_bytes", bytes);
	else
		return nullptr;
	return path_join(arena, group, "cgroup.procs");
}

const char *cgroup_make(struct arena *arena, long bytes)
{
	const char *made = nullptr;

	for (char *rest = file_read(arena, "/proc/self/cgroup", SIZE_MAX, nullptr);
	     rest && !made;) {
		const char *line = strsep(&rest, "\n"), *old = strstr(line, ":memory:");
		const char *own = text_after(line, "0::");

		if (old)
			made = make_inside(arena,
			                   arena_printf(arena, ROOT "/memory%s", strchr(old, '/')),
			                   bytes);
		if (!own || !file_is_regular(ROOT "/cgroup.controllers"))
			continue;
		/* In version 2 only the root has both processes and limited children. */
		made = make_inside(arena, arena_printf(arena, ROOT "%s", path_folder(arena, own)),
		                   bytes);
	}
	return made;
}
