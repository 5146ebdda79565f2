#include "base/trace.h"

#include "base/file.h"
#include "base/map.h"

#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

struct trace *trace_new(struct region *region, const char *path)
{
	return region_copy(region, &(struct trace){ .path = path_absolute(region, path) },
	                   sizeof(struct trace));
}

bool trace_begin(struct trace *trace)
{
	int fd = open(trace->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	clock_gettime(CLOCK_REALTIME, &trace->started);
	return fd >= 0 && close(fd) == 0;
}

void trace_end(struct region *region, struct trace *trace)
{
	struct region *scratch = region_new();
	struct map seen = {};
	size_t size = 0;
	const char *text = file_read(scratch, trace->path, SIZE_MAX, &size);

	trace->notes = (struct words){};
	for (const char *note = text; text && note < text + size; note += strlen(note) + 1)
		if (*note && map_number(scratch, &seen, note, strlen(note)) == trace->notes.count)
			words_add(region, &trace->notes, region_strdup(region, note));
	region_free(scratch);
	unlink(trace->path);
}
