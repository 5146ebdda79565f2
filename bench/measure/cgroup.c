#include "measure/cgroup.h"

#include "base/file.h"
#include "base/words.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ROOT "/sys/fs/cgroup"

static bool set(struct region *region, const char *group, const char *name, long value)
{
	int fd = open(path_join(region, group, name), O_WRONLY | O_CLOEXEC);
	bool ok = fd >= 0 && dprintf(fd, "%ld", value) > 0;

	if (fd >= 0)
		close(fd);
	return ok;
}

static void remove_group(void *group)
{
	rmdir(group);
}

static const char *make_inside(struct region *region, const char *parent, long bytes)
{
	char *group = region_printf(region, "%s/crunchbench-%d", parent, getpid());

	if (mkdir(group, 0755) != 0)
		return nullptr;
	region_defer(region, remove_group, group);
	if (set(region, group, "memory.max", bytes))
		set(region, group, "memory.swap.max", 0);
	else if (set(region, group, "memory.limit_in_bytes", bytes))
		set(region, group, "memory.memsw.limit_in_bytes", bytes);
	else
		return nullptr;
	return path_join(region, group, "cgroup.procs");
}

const char *cgroup_make(struct region *region, long bytes)
{
	const char *made = nullptr;

	for (char *rest = file_read(region, "/proc/self/cgroup", SIZE_MAX, nullptr);
	     rest && !made;) {
		const char *line = strsep(&rest, "\n"), *old = strstr(line, ":memory:");
		const char *own = text_after(line, "0::");

		if (old)
			made = make_inside(
				region, region_printf(region, ROOT "/memory%s", strchr(old, '/')),
				bytes);
		if (!own || !file_is_regular(ROOT "/cgroup.controllers"))
			continue;
		/* In version 2 only the root has both processes and limited children. */
		made = make_inside(
			region, region_printf(region, ROOT "%s", path_folder(region, own)), bytes);
	}
	return made;
}
