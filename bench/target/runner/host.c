#include "host.h"

#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { TEXT_SIZE = 512 };

double host_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

const char *host_kernel(void)
{
	static char text[TEXT_SIZE];
	struct utsname name;

	if (uname(&name) != 0)
		return "unknown";
	snprintf(text, sizeof(text), "%s %s %s", name.sysname, name.release, name.machine);
	return text;
}

const char *host_processor(void)
{
	static char text[TEXT_SIZE];
	char line[TEXT_SIZE], model[128] = "unknown model";
	FILE *file = fopen("/proc/cpuinfo", "re");

	while (file && fgets(line, sizeof(line), file))
		if (sscanf(line, "model name : %127[^\n]", model) == 1)
			break;
	if (file)
		fclose(file);
	snprintf(text, sizeof(text), "%s, %ld online", model, sysconf(_SC_NPROCESSORS_ONLN));
	return text;
}

const char *host_file_system(const char *path)
{
	static char type[TEXT_SIZE];
	char real[PATH_MAX];
	size_t longest = 0;
	FILE *mounts = realpath(path, real) ? setmntent("/proc/self/mounts", "re") : NULL;

	if (!mounts)
		return "unknown";
	snprintf(type, sizeof(type), "unknown");
	for (struct mntent *mount; (mount = getmntent(mounts));) {
		size_t length = strlen(mount->mnt_dir);

		if (length < longest || strncmp(real, mount->mnt_dir, length) != 0 ||
		    (length > 1 && real[length] && real[length] != '/'))
			continue;
		longest = length;
		snprintf(type, sizeof(type), "%s", mount->mnt_type);
	}
	endmntent(mounts);
	return type;
}
