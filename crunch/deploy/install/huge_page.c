#include "deploy/install/huge_page.h"

#include "base/file.h"
#include "runtime/abi.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The offset of the segment's first huge page, and in *end that after its last. */
static uint64_t huge_part(const Elf64_Phdr *segment, uint64_t *end)
{
	bool may = segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) &&
	           (segment->p_vaddr - segment->p_offset) % CRUNCH_HUGE_PAGE == 0;

	*end = may ? (segment->p_offset + segment->p_filesz) & -(uint64_t)CRUNCH_HUGE_PAGE : 0;
	return (segment->p_offset + CRUNCH_HUGE_PAGE - 1) & -(uint64_t)CRUNCH_HUGE_PAGE;
}

bool huge_page_fits(const struct executable *executable)
{
	uint64_t end;

	VEC_EACH (segment, &executable->segments)
		if (huge_part(segment, &end) < end)
			return true;
	return false;
}

/* Linux 6.1 says that a collapse has failed when it has not, so we look at a fresh mapping. */
static bool collapse(struct region *region, int fd, uint64_t offset)
{
	char *room = mmap(nullptr, 2 * (size_t)CRUNCH_HUGE_PAGE, PROT_NONE,
	                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	bool is_huge = false;

	if (room == MAP_FAILED)
		return false;
	char *page = room + (-(uintptr_t)room & (CRUNCH_HUGE_PAGE - 1));
	for (int attempt = 0; attempt <= CRUNCH_COLLAPSE_TRIES && !is_huge; attempt++) {
		if (attempt)
			madvise(page, CRUNCH_HUGE_PAGE, CRUNCH_MADV_COLLAPSE);
		munmap(page, CRUNCH_HUGE_PAGE);
		if (mmap(page, CRUNCH_HUGE_PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED, fd,
		         offset) == MAP_FAILED)
			break;
		(void)*(volatile char *)page;
		const char *usage = file_read(region, "/proc/self/smaps_rollup", SIZE_MAX, nullptr);
		is_huge = usage && crunch_maps_huge_page(usage);
	}
	munmap(room, 2 * (size_t)CRUNCH_HUGE_PAGE);
	return is_huge;
}

bool huge_page_make(struct region *region, const char *path)
{
	struct region *scratch = region_new();
	const char *problem;
	const struct executable *executable = executable_open(scratch, path, &problem);
	VEC(Elf64_Phdr) segments = {};
	bool made = false;

	/* The file is unmapped first, so that only our own mapping can be taken for a huge one. */
	for (size_t i = 0; executable && i < executable->segments.count; i++)
		VEC_PUSH(region, &segments, executable->segments.items[i]);
	region_free(scratch);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	VEC_EACH (segment, &segments)
		/* Pages that have yet to be written to the disk cannot be collapsed. */
		for (uint64_t end, at = huge_part(segment, &end); at < end && fsync(fd) == 0;
		     at += CRUNCH_HUGE_PAGE)
			made |= collapse(region, fd, at);
	close(fd);
	return made;
}
