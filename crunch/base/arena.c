#include "base/arena.h"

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

struct arena {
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

struct arena *arena_new()
{
	return must_have(calloc(1, sizeof(struct arena)));
}

void arena_free(struct arena *arena)
{
	for (struct deferred *call = arena->deferred; call; call = call->next)
		call->release(call->resource);
	for (struct block *block = arena->blocks, *next; block; block = next) {
		next = block->next;
		free(block);
	}
	free(arena);
}

void arena_defer(struct arena *arena, void (*release)(void *), void *resource)
{
	struct deferred *call = ARENA_NEW(arena, struct deferred);

	*call = (struct deferred){ arena->deferred, release, resource };
	arena->deferred = call;
}

static char *add_block(struct arena *arena, size_t size)
{
	struct block *block = must_have(calloc(1, sizeof(*block) + size));

	block->next = arena->blocks;
	arena->blocks = block;
	return block->bytes;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
	size_t total;

	if (ckd_mul(&total, count, size) || total > PTRDIFF_MAX)
		errx(1, "out of memory");
	if (BLOCK_SIZE == 0 || total > BLOCK_SIZE / 8)
		return add_block(arena, total);
	total = (total + alignof(max_align_t) - 1) & -alignof(max_align_t);
	if (total >= arena->room) {
		arena->next = add_block(arena, BLOCK_SIZE);
		arena->room = BLOCK_SIZE;
	}
	arena->next += total;
	arena->room -= total;
	return arena->next - total;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
	void *copy = arena_alloc(arena, size + 1, 1);

	return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strdup(struct arena *arena, const char *text)
{
	return arena_copy(arena, text, strlen(text));
}

char *arena_vprintf(struct arena *arena, const char *format, va_list args)
{
	char *text;

	if (vasprintf(&text, format, args) < 0)
		errx(1, "out of memory");
	char *copy = arena_strdup(arena, text);
	free(text);
	return copy;
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = arena_vprintf(arena, format, args);
	va_end(args);
	return text;
}
