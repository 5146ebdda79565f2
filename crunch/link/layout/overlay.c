#include "link/layout/overlay.h"

#include <string.h>

/* Holes are tracked only near the start, where they cost dirty pages, to keep the time linear. */
enum { GRAIN = 4, TRACKED = 16384, GRAINS = TRACKED / GRAIN, WORDS = GRAINS / 64 };

struct occupancy {
	uint64_t top;
	uint64_t taken[WORDS];
};

struct overlay {
	uint64_t base;
	struct occupancy programs[];
};

struct overlay *overlay_new(struct region *region, size_t programs, uint64_t base)
{
	struct overlay *overlay =
		region_alloc(region, sizeof(*overlay) + programs * sizeof(struct occupancy), 1);

	overlay->base = base;
	for (size_t i = 0; i < programs; i++)
		overlay->programs[i].top = base;
	return overlay;
}

static uint64_t take(struct overlay *overlay, const struct users *users, uint64_t offset,
                     uint64_t size)
{
	uint64_t end = align_up(offset + size, GRAIN);
	uint64_t first = (offset - overlay->base) / GRAIN, last = (end - overlay->base) / GRAIN;
	uint64_t mask[WORDS] = {};

	for (uint64_t grain = first; grain < last && grain < GRAINS; grain++)
		mask[grain / 64] |= (uint64_t)1 << grain % 64;
	VEC_EACH (user, users) {
		struct occupancy *program = &overlay->programs[*user];

		for (uint64_t word = first / 64; word <= last / 64 && word < WORDS; word++)
			program->taken[word] |= mask[word];
		program->top = end > program->top ? end : program->top;
	}
	return offset;
}

uint64_t overlay_append(struct overlay *overlay, const struct users *users, uint64_t size,
                        uint64_t align)
{
	uint64_t top = overlay->base;

	VEC_EACH (user, users)
		top = overlay->programs[*user].top > top ? overlay->programs[*user].top : top;
	return take(overlay, users, align_up(top, align), size);
}

uint64_t overlay_place(struct overlay *overlay, const struct users *users, uint64_t size,
                       uint64_t align)
{
	uint64_t taken[WORDS] = {};
	uint64_t grains = align_up(size, GRAIN) / GRAIN, start = 0;

	if (size >= TRACKED || align >= TRACKED || size == 0)
		return overlay_append(overlay, users, size, align);
	VEC_EACH (user, users)
		for (size_t word = 0; word < WORDS; word++)
			taken[word] |= overlay->programs[*user].taken[word];
	for (uint64_t grain = 0; grain < GRAINS; grain++) {
		bool full = taken[grain / 64] == UINT64_MAX;

		if (full)
			grain |= 63;
		if (taken[grain / 64] >> grain % 64 & 1)
			start = (align_up(overlay->base + (grain + 1) * GRAIN, align) -
			         overlay->base) /
			        GRAIN;
		else if (grain + 1 == start + grains)
			break;
	}
	uint64_t offset = overlay->base + start * GRAIN;
	if (start + grains > GRAINS || offset % align)
		return overlay_append(overlay, users, size, align);
	return take(overlay, users, offset, size);
}

uint64_t overlay_top(const struct overlay *overlay, uint32_t program)
{
	return overlay->programs[program].top;
}
