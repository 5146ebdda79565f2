/*
 * The start-up arena. A short run allocates little, yet libc's allocator spends several system
 * calls and page faults on getting started. So the first allocations come from one mapping, and
 * everything else goes to libc. The arena closes for good after a set number of allocations or when
 * two threads meet in it, so a long run pays one test for each call. Nobody ever waits for the
 * lock, which makes it safe across fork and in signal handlers.
 *
 *     <- records | blocks ->                <- large blocks that start on a page |
 *                ^ START, a little way into a page
 *
 * A program that allocates little touches only the page at START. The arena must not be a softer
 * target than libc's heap, so:
 *
 * - The kernel places it, as randomly as any mapping.
 * - All that we rely on is in the records, below every block, where no overrun reaches. The number
 *   in front of a block counts only if that record points back at the block.
 * - A zero byte follows the bytes asked for, and a word that depends on the arena's address
 *   ends the block. free checks both.
 * - Free lists run through the records. A freed block waits a while before it is used again, so
 * that a second free finds it free; and a write to its first bytes, where libcs keep their links,
 * is noticed when the next block of its size is asked for.
 */
#include "system.h"

typedef __SIZE_TYPE__ size_t;
typedef unsigned short number; /* of a record, from 1; 0 is none */

enum {
	SPACE = 256 << 10,
	GRAIN = 16,
	LARGE = 8192,
	MAX_ALIGN = 4096,
	LARGE_BLOCKS = 12,
	BINS = 32,       /* free lists by exact size; the last takes all bigger blocks */
	LIFETIME = 2048, /* allocations */
	WAIT = 16,       /* allocations before a freed block is used again */
	START = (16 << 10) + 768,
	EDGE = 4, /* bytes of the number before a block, and of the word that ends it */
	MAP_GROWSDOWN = 0x100,
	SIGABRT = 6,
};

#define FREED 0x80000000U

struct block_record {
	unsigned short start, grains; /* the block has grains * GRAIN bytes, less its two edges */
	unsigned state; /* the size asked for; or FREED, with when << 16 and the next free record */
};
_Static_assert(LIFETIME * sizeof(struct block_record) <= START,
               "there is a record for each allocation");

/* The generator binds these to libc's own functions. */
void *crunch_real_malloc(size_t size);
void *crunch_real_calloc(size_t count, size_t size);
void *crunch_real_realloc(void *block, size_t size);
void *crunch_real_aligned_alloc(size_t align, size_t size);
void *crunch_real_memalign(size_t align, size_t size);
int crunch_real_posix_memalign(void **result, size_t align, size_t size);
size_t crunch_real_malloc_usable_size(void *block);
void crunch_real_free(void *block);

static struct {
	char *base;
	unsigned lock, closed, served, records;
	unsigned low, high; /* the room that is left; blocks would start at these offsets */
	struct bin {
		number first, last;
	} bins[BINS];
	/* These have no number in front, since writing it would dirty a page for it alone. */
	number large[LARGE_BLOCKS];
} arena;

static _Bool is_open(void)
{
	return !*(volatile unsigned *)&arena.closed;
}

static void close_arena(void)
{
	*(volatile unsigned *)&arena.closed = 1;
}

static _Bool owns(const void *block)
{
	word base = *(volatile word *)&arena.base;

	return base && (word)block - base < SPACE;
}

static _Bool enter(void)
{
	if (is_open() && !exchange(&arena.lock, 1))
		return 1;
	close_arena();
	return 0;
}

static void leave(void)
{
#if __GCC_ATOMIC_INT_LOCK_FREE == 2
	__atomic_store_n(&arena.lock, 0, __ATOMIC_RELEASE);
#endif
}

static COLD NORETURN void misused(const char *how)
{
	WRITE(2, how, "\n");
	SYSCALL(SYS_KILL, SYSCALL(SYS_GETPID, 0), SIGABRT);
	__builtin_trap();
}

static struct block_record *record_at(unsigned index)
{
	return (struct block_record *)(arena.base + START - GRAIN) - index;
}

static char *block_of(const struct block_record *record)
{
	return arena.base + record->start * GRAIN;
}

static size_t room_of(const struct block_record *record)
{
	return record->grains * GRAIN - 2 * EDGE;
}

/* A value that only someone who knows the arena's address can work out. */
static unsigned seal(word value)
{
	return (value ^ (word)arena.base >> 12) * 0x9e3779b1U >> 4 | 0x80000001U;
}

static unsigned *edge_at(char *place)
{
	return (unsigned *)place;
}

/* Makes the block live, with that size. */
static char *fence(struct block_record *record, size_t size)
{
	char *block = block_of(record);

	record->state = size;
	block[size] = 0;
	*edge_at(block + room_of(record)) = seal(record->start);
	return block;
}

/* The record of a block that is live and intact. */
static struct block_record *record_of(char *block)
{
	unsigned offset = block - arena.base, index = 0;

	for (unsigned i = 0; i < LARGE_BLOCKS && arena.large[i]; i++)
		if (block_of(record_at(arena.large[i])) == block)
			index = arena.large[i];
	if (!index && offset >= START && offset % GRAIN == 0)
		index = *edge_at(block - EDGE) ^ seal(0);
	if (index - 1 >= arena.records || block_of(record_at(index)) != block ||
	    record_at(index)->state & FREED)
		misused("free(): double free or invalid pointer");
	struct block_record *record = record_at(index);
	if (block[record->state] || *edge_at(block + room_of(record)) != seal(record->start))
		misused("free(): a write went past the end of the block");
	return record;
}

static struct bin *bin_for(unsigned grains)
{
	return &arena.bins[grains < BINS ? grains : BINS - 1];
}

static unsigned grains_for(size_t size)
{
	return (size + 1 + 2 * EDGE + GRAIN - 1) / GRAIN;
}

/* A freed block ends with this, in place of its seal. */
static unsigned digest(char *block)
{
	return seal(*edge_at(block) + 3 * *edge_at(block + EDGE));
}

static void check_untouched(const struct block_record *record)
{
	if (*edge_at(block_of(record) + room_of(record)) != digest(block_of(record)))
		misused("malloc(): a freed block was written to");
}

static struct block_record *reuse(unsigned grains, size_t align)
{
	struct bin *bin = bin_for(grains);
	struct block_record *oldest = record_at(bin->first);

	if (!bin->first)
		return 0;
	check_untouched(oldest);
	check_untouched(record_at(bin->last));
	if (arena.served - ((oldest->state & ~FREED) >> 16) < WAIT || oldest->grains < grains ||
	    oldest->grains / 2 > grains || (word)block_of(oldest) & (align - 1))
		return 0;
	bin->first = (number)oldest->state;
	return oldest;
}

/* The kernel takes a mapping that grows down for a stack, and does not count it as data. */
static _Bool map(void)
{
	word base = SYSCALL(SYS_MMAP, 0, SPACE, PROT_READ_WRITE,
	                    MAP_PRIVATE_ANONYMOUS | MAP_GROWSDOWN, -1);

	if (base > -(word)4096)
		return 0;
	arena.low = START;
	arena.high = SPACE;
	arena.base = (char *)base;
	return 1;
}

static struct block_record *carve(unsigned grains, size_t align)
{
	unsigned size = grains * GRAIN, larges = 0, start;

	if (size + align > arena.high - arena.low)
		return 0;
	while (size > LARGE && larges < LARGE_BLOCKS && arena.large[larges])
		larges++;
	_Bool is_large = align == MAX_ALIGN && size > LARGE && larges < LARGE_BLOCKS;
	if (is_large) {
		arena.high = start = (arena.high - size) & -align;
	} else {
		start = (arena.low + align - 1) & -align;
		arena.low = start + size;
		*edge_at(arena.base + start - EDGE) = (arena.records + 1) ^ seal(0);
	}
	struct block_record *record = record_at(++arena.records);
	record->start = start / GRAIN;
	record->grains = grains;
	if (is_large)
		arena.large[larges] = arena.records;
	return record;
}

/* Null if libc should serve the request. align is a power of two. */
static __attribute__((noinline)) void *take(size_t size, size_t align, _Bool clear)
{
	if (size > SPACE || align > MAX_ALIGN || !enter())
		return 0;
	if (!arena.base && !map()) {
		close_arena();
		return 0;
	}
	align = align < GRAIN ? GRAIN : align;
	struct block_record *record = reuse(grains_for(size), align);
	for (size_t i = 0; record && clear && i < room_of(record) / sizeof(word); i++)
		((word *)block_of(record))[i] = 0;
	if (!record)
		record = carve(grains_for(size), align); /* never used before, and so still zero */
	char *block = record ? fence(record, size) : 0;
	if (++arena.served == LIFETIME)
		close_arena();
	leave();
	return block;
}

static size_t size_of(void *block)
{
	return record_of(block)->state;
}

static __attribute__((noinline)) void give_back(void *block)
{
	struct block_record *record = record_of(block);
	struct bin *bin = bin_for(record->grains);
	number index = record_at(0) - record;

	if (exchange(&record->state, FREED) & FREED)
		misused("free(): double free or invalid pointer");
	if (!enter())
		return;
	record->state = FREED | arena.served << 16;
	*edge_at((char *)block + room_of(record)) = digest(block);
	if (bin->first)
		record_at(bin->last)->state |= index;
	else
		bin->first = index;
	bin->last = index;
	leave();
}

HIDDEN void *crunch_malloc(size_t size)
{
	void *block = is_open() ? take(size, GRAIN, 0) : 0;

	return block ? block : crunch_real_malloc(size);
}

HIDDEN void *crunch_calloc(size_t count, size_t size)
{
	size_t total;
	void *block = is_open() && !__builtin_mul_overflow(count, size, &total)
	                      ? take(total, GRAIN, 1)
	                      : 0;

	return block ? block : crunch_real_calloc(count, size);
}

HIDDEN void crunch_free(void *block)
{
	if (owns(block))
		give_back(block);
	else
		crunch_real_free(block);
}

/* The newest of the rising blocks can grow where it is. */
static _Bool extend(struct block_record *record, size_t size)
{
	if (size >= SPACE || !enter())
		return 0;
	unsigned end = (record->start + grains_for(size)) * GRAIN;
	_Bool fits = (unsigned)(record->start + record->grains) * GRAIN == arena.low &&
	             end + GRAIN <= arena.high;
	if (fits) {
		arena.low = end;
		record->grains = grains_for(size);
	}
	leave();
	return fits;
}

static __attribute__((noinline)) void *resize(void *block, size_t size)
{
	struct block_record *record = record_of(block);

	/* libcs differ on what size 0 does, so ask this one with a block of its own. */
	if (size == 0) {
		void *proxy = crunch_real_malloc(1);

		if (!proxy)
			return 0;
		give_back(block);
		return crunch_real_realloc(proxy, 0);
	}
	if (size < room_of(record) || extend(record, size))
		return fence(record, size);
	/* The new block is larger than all the room in the old, so whole words can be copied. */
	word *moved = crunch_malloc(size);
	if (!moved)
		return 0;
	for (size_t i = 0; i < (record->state + sizeof(word) - 1) / sizeof(word); i++)
		moved[i] = ((word *)block)[i];
	give_back(block);
	return moved;
}

HIDDEN void *crunch_realloc(void *block, size_t size)
{
	if (owns(block))
		return resize(block, size);
	void *fresh = !block && is_open() ? take(size, GRAIN, 0) : 0;
	return fresh ? fresh : crunch_real_realloc(block, size);
}

HIDDEN size_t crunch_malloc_usable_size(void *block)
{
	return owns(block) ? size_of(block) : crunch_real_malloc_usable_size(block);
}

/* libc judges every alignment that is not plainly valid. */
static void *take_aligned(size_t align, size_t size)
{
	return is_open() && align >= sizeof(void *) && !(align & (align - 1)) ? take(size, align, 0)
	                                                                      : 0;
}

HIDDEN void *crunch_aligned_alloc(size_t align, size_t size)
{
	void *block = take_aligned(align, size);

	return block ? block : crunch_real_aligned_alloc(align, size);
}

HIDDEN void *crunch_memalign(size_t align, size_t size)
{
	void *block = take_aligned(align, size);

	return block ? block : crunch_real_memalign(align, size);
}

HIDDEN int crunch_posix_memalign(void **result, size_t align, size_t size)
{
	void *block = take_aligned(align, size);

	if (!block)
		return crunch_real_posix_memalign(result, align, size);
	*result = block;
	return 0;
}
