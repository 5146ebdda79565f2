#include "trace/space.h"

#include <elf.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { PAGEMAP_PRESENT = 63, PAGEMAP_FILE = 61 };

/* Reads a line of maps, which is also the heading of an entry of smaps. */
static bool parse_mapping(const char *line, struct mapping *mapping)
{
	char modes[5];
	uint64_t inode;
	int name;

	*mapping = (struct mapping){};
	if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %" SCNu64 " %n",
	           &mapping->start, &mapping->end, modes, &mapping->offset, &inode, &name) != 5)
		return false;
	mapping->writable = modes[1] == 'w';
	mapping->executable = modes[2] == 'x';
	mapping->of_file = inode != 0;
	mapping->name = line + name;
	return true;
}

struct mappings space_mappings(const struct tracee *tracee)
{
	struct mappings mappings = {};
	struct mapping mapping;
	char program[PATH_MAX] = "";

	if (readlink(region_printf(tracee->region, "/proc/%d/exe", tracee->pid), program,
	             sizeof(program) - 1) < 0)
		return mappings;
	for (char *rest = tracee_proc_file(tracee, "maps", nullptr); rest;) {
		if (!parse_mapping(strsep(&rest, "\n"), &mapping))
			continue;
		mapping.of_program = strcmp(mapping.name, program) == 0;
		VEC_PUSH(tracee->region, &mappings, mapping);
	}
	return mappings;
}

const char *space_page_states(const struct tracee *tracee, const struct mapping *mapping)
{
	uint64_t page = sysconf(_SC_PAGESIZE), count = (mapping->end - mapping->start) / page;
	uint64_t *entries = REGION_ARRAY(tracee->region, uint64_t, count);
	char *states = region_alloc(tracee->region, count, 1);
	int fd = open(region_printf(tracee->region, "/proc/%d/pagemap", tracee->pid),
	              O_RDONLY | O_CLOEXEC);
	ssize_t size = count * sizeof(*entries);
	bool whole = fd >= 0 &&
	             pread(fd, entries, size, mapping->start / page * sizeof(*entries)) == size;

	if (fd >= 0)
		close(fd);
	for (size_t i = 0; i < count; i++)
		if (entries[i] >> PAGEMAP_PRESENT & 1)
			states[i] = entries[i] >> PAGEMAP_FILE & 1 ? 'r' : 'w';
	return whole ? states : nullptr;
}

uint64_t space_entry(const struct tracee *tracee)
{
	size_t size = 0;
	const char *vector = tracee_proc_file(tracee, "auxv", &size);
	unsigned long pair[2];

	for (size_t at = 0; at + sizeof(pair) <= size; at += sizeof(pair)) {
		memcpy(pair, vector + at, sizeof(pair));
		if (pair[0] == AT_ENTRY)
			return pair[1];
	}
	return 0;
}

struct dirt space_dirt(const struct tracee *tracee)
{
	struct dirt dirt = {};
	struct mapping mapping;
	bool of_file = false;

	for (char *rest = tracee_proc_file(tracee, "smaps", nullptr); rest;) {
		const char *line = strsep(&rest, "\n"), *kib = text_after(line, "Anonymous:");

		if (kib)
			*(of_file ? &dirt.copied : &dirt.zeroed) +=
				strtod(kib, nullptr) * 1024 / sysconf(_SC_PAGESIZE);
		else if (parse_mapping(line, &mapping))
			of_file = mapping.of_file;
	}
	return dirt;
}

double space_field(const char *text, const char *field)
{
	for (const char *line = text; line; line = strchr(line, '\n')) {
		const char *value = text_after(line += *line == '\n', field);

		if (value && (*value == ':' || *value == ' '))
			return strtod(value + 1, nullptr);
	}
	return NAN;
}
