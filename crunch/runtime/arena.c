/*
 * The start-up arena. A short run allocates little, yet libc's allocator spends system calls and
 * page faults on getting started. So the first allocations come from the program's own .bss, and
 * everything else goes to libc.
 *
 * Small blocks grow upwards from the program's variables, sharing their page; large ones grow
 * downwards from the far end. The arena closes for good after a set number of allocations or when
 * two threads meet in it, so a long run pays one test for each call. Nobody ever waits for the
 * lock, which makes it safe across fork and in signal handlers.
 */
#include "system.h"

typedef __SIZE_TYPE__ size_t;

enum {
	SPACE = 256 << 10,
	GRAIN = 16,
	LARGE = 8192,
	MAX_ALIGN = 4096,
	LARGE_BLOCKS = 12,
	BINS = 32,         /* free lists by exact size; the last takes all bigger blocks */
	LIFETIME = 2048,   /* allocations */
	SEARCH_LIMIT = 8,  /* blocks of the last list to try */
	LIVE = 0x4c697665, /* "Live" */
	FREED = 0x46726565,
	SIGABRT = 6,
};

/*
 * Lies just before a small block. A large block's is in a table, since writing it there would often
 * dirty a page for it alone. A free block starts with the offset of the next one.
 */
struct header {
	unsigned size, state;
};

/* The generator binds these to libc's own functions. */
void *crunch_real_malloc(size_t size);
void *crunch_real_calloc(size_t count, size_t size);
void *crunch_real_realloc(void *block, size_t size);
void *crunch_real_aligned_alloc(size_t align, size_t size);
void *crunch_real_memalign(size_t align, size_t size);
int crunch_real_posix_memalign(void **result, size_t align, size_t size);
size_t crunch_real_malloc_usable_size(void *block);
void crunch_real_free(void *block);

/* It has another address in each program, so the code reaches it only through arena.base. */
HIDDEN char crunch_arena_space[SPACE] __attribute__((aligned(GRAIN)));

HIDDEN struct arena {
	char *base;
	unsigned lock, closed, served;
	unsigned low, high; /* bytes taken from each end */
	unsigned bins[BINS];
	unsigned large_count, large_offsets[LARGE_BLOCKS];
	struct header large[LARGE_BLOCKS];
} crunch_arena = { .base = crunch_arena_space };
#define arena crunch_arena

/* On aarch64 a compiler would call libgcc for this, which the program may not have linked. */
static unsigned exchange(unsigned *place, unsigned value)
{
#ifdef __aarch64__
	unsigned old, failed;

	__asm__ volatile("1: ldaxr %w0, %2; stxr %w1, %w3, %2; cbnz %w1, 1b"
	                 : "=&r"(old), "=&r"(failed), "+Q"(*place)
	                 : "r"(value)
	                 : "memory");
	return old;
#else
	return __atomic_exchange_n(place, value, __ATOMIC_ACQUIRE);
#endif
}

static _Bool is_open(void)
{
	return !__atomic_load_n(&arena.closed, __ATOMIC_RELAXED);
}

static void close_arena(void)
{
	__atomic_store_n(&arena.closed, 1, __ATOMIC_RELAXED);
}

static _Bool owns(const void *block)
{
	return (word)block - (word)arena.base < SPACE;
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
	__atomic_store_n(&arena.lock, 0, __ATOMIC_RELEASE);
}

static struct header *header_of(void *block)
{
	unsigned count = __atomic_load_n(&arena.large_count, __ATOMIC_ACQUIRE);

	for (unsigned i = 0; i < count; i++)
		if (arena.base + arena.large_offsets[i] == block)
			return &arena.large[i];
	return (struct header *)block - 1;
}

static unsigned *bin_for(size_t size)
{
	return &arena.bins[size / GRAIN < BINS ? size / GRAIN : BINS - 1];
}

/* Rounds a size so that the block and the next header end on a grain. */
static size_t rounded(size_t size)
{
	return ((size + sizeof(struct header) + GRAIN - 1) & -(size_t)GRAIN) -
	       sizeof(struct header);
}

static char *reuse(size_t size, size_t align)
{
	unsigned *link = bin_for(size);

	for (int tries = 0; *link && tries < SEARCH_LIMIT; tries++) {
		char *block = arena.base + *link;
		size_t has = header_of(block)->size;

		if (has >= size && has / 2 <= size && !((word)block & (align - 1))) {
			*link = *(unsigned *)block;
			return block;
		}
		link = (unsigned *)block;
	}
	return 0;
}

static char *carve(size_t size, size_t align)
{
	word base = (word)arena.base, low = base + arena.low, high = base + SPACE - arena.high,
	     block;

	if (size + align + GRAIN > high - low)
		return 0;
	if (size < LARGE || arena.large_count == LARGE_BLOCKS) {
		block = (low + sizeof(struct header) + align - 1) & -align;
		arena.low = block + size - base;
	} else {
		block = (high - size) & -align;
		arena.high = base + SPACE - block;
		arena.large_offsets[arena.large_count] = block - base;
		__atomic_store_n(&arena.large_count, arena.large_count + 1, __ATOMIC_RELEASE);
	}
	header_of((void *)block)->size = size;
	return (char *)block;
}

/* Null if libc should serve the request. align is a power of two. */
static __attribute__((noinline)) void *take(size_t size, size_t align, _Bool clear)
{
	if (size > SPACE || align > MAX_ALIGN || !enter())
		return 0;
	size = rounded(size);
	align = align < GRAIN ? GRAIN : align;
	char *block = reuse(size, align);
	for (size_t i = 0; block && clear && i < size / sizeof(word); i++)
		((word *)block)[i] = 0;
	if (!block)
		block = carve(size, align); /* never used before, and so still zero */
	if (block)
		header_of(block)->state = LIVE;
	if (++arena.served == LIFETIME)
		close_arena();
	leave();
	return block;
}

static COLD NORETURN void misused(void)
{
	WRITE(2, "free(): double free or invalid pointer\n");
	SYSCALL(SYS_KILL, SYSCALL(SYS_GETPID, 0), SIGABRT);
	__builtin_trap();
}

static size_t size_of(void *block)
{
	if ((word)block % GRAIN || header_of(block)->state != LIVE)
		misused();
	return header_of(block)->size;
}

static __attribute__((noinline)) void give_back(void *block)
{
	unsigned *bin = bin_for(size_of(block));

	if (exchange(&header_of(block)->state, FREED) != LIVE)
		misused();
	if (!enter())
		return;
	*(unsigned *)block = *bin;
	*bin = (char *)block - arena.base;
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

/* The newest small block can grow where it is. */
static _Bool extend(char *block, size_t old, size_t size)
{
	if (size >= SPACE || !enter())
		return 0;
	size_t more = rounded(size) - old;
	_Bool fits = block + old == arena.base + arena.low &&
	             arena.low + more + GRAIN <= SPACE - arena.high;
	if (fits) {
		arena.low += more;
		header_of(block)->size += more;
	}
	leave();
	return fits;
}

static __attribute__((noinline)) void *resize(void *block, size_t size)
{
	size_t old = size_of(block);

	/* libcs differ on what size 0 does, so ask this one with a block of its own. */
	if (size == 0) {
		void *proxy = crunch_real_malloc(1);

		if (!proxy)
			return 0;
		give_back(block);
		return crunch_real_realloc(proxy, 0);
	}
	if (size <= old || extend(block, old, size))
		return block;
	word *moved = crunch_malloc(size);
	if (!moved)
		return 0;
	for (size_t i = 0; i < old / sizeof(word); i++)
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
