#include "base/region.h"

#include <err.h>
#include <stdckdint.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer every object is a block of its own, so that overruns show. */
constexpr size_t BLOCK_SIZE = __has_feature(address_sanitizer) ? 0 : 1 << 20;

struct block {
	struct block *next;
	alignas(max_align_t) char bytes[];
};

struct deferred {
	struct deferred *next;
	void (*release)(void *);
	void *resource;
};

struct region {
	struct block *blocks;
	struct deferred *deferred;
	char *next;
	size_t room;
};

static void *must_have(void *memory)
{
	if (!memory)
		errx(1, "out of memory");
	return memory;
}

struct region *region_new()
{
	return must_have(calloc(1, sizeof(struct region)));
}

void region_free(struct region *region)
{
	for (struct deferred *call = region->deferred; call; call = call->next)
		call->release(call->resource);
	for (struct block *block = region->blocks, *next; block; block = next) {
		next = block->next;
		free(block);
	}
	free(region);
}

void region_defer(struct region *region, void (*release)(void *), void *resource)
{
	struct deferred *call = REGION_NEW(region, struct deferred);

	*call = (struct deferred){ region->deferred, release, resource };
	region->deferred = call;
}

static char *add_block(struct region *region, size_t size)
{
	struct block *block = must_have(calloc(1, sizeof(*block) + size));

	block->next = region->blocks;
	region->blocks = block;
	return block->bytes;
}

void *region_alloc(struct region *region, size_t count, size_t size)
{
	size_t total;

	if (ckd_mul(&total, count, size) || total > PTRDIFF_MAX)
		errx(1, "out of memory");
	if (BLOCK_SIZE == 0 || total > BLOCK_SIZE / 8)
		return add_block(region, total);
	total = (total + alignof(max_align_t) - 1) & -alignof(max_align_t);
	if (total >= region->room) {
		region->next = add_block(region, BLOCK_SIZE);
		region->room = BLOCK_SIZE;
	}
	region->next += total;
	region->room -= total;
	return region->next - total;
}

void *region_copy(struct region *region, const void *bytes, size_t size)
{
	void *copy = region_alloc(region, size + 1, 1);

	return size ? memcpy(copy, bytes, size) : copy;
}

char *region_strdup(struct region *region, const char *text)
{
	return region_copy(region, text, strlen(text));
}

char *region_vprintf(struct region *region, const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		errx(1, "out of memory");
	char *copy = region_strdup(region, text);
	free(text);
	return copy;
}

char *region_printf(struct region *region, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = region_vprintf(region, format, args);
	va_end(args);
	return text;
}
