/* Uses the whole malloc family at random, in threads and across fork, and checks every block. */
#include <malloc.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SLOTS = 64, THREADS = 3 };

struct slot {
	unsigned char *block;
	size_t size;
	unsigned char fill;
};

static struct slot slots[THREADS][SLOTS];
static unsigned seeds[THREADS];

static void require(int condition)
{
	if (!condition)
		_exit(1);
}

static void require_filled(const unsigned char *block, size_t size, unsigned char fill)
{
	for (size_t i = 0; i < size; i++)
		require(block[i] ==
		        fill); /* NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult) */
}

static void replace(struct slot *slot, unsigned *seed)
{
	size_t size = 1 + rand_r(seed) % (rand_r(seed) % 16 ? 600 : 40000), align = 16;
	int how = rand_r(seed) % 7;
	void *block = NULL;

	require_filled(slot->block, slot->size, slot->fill);
	if (how > 1)
		free(slot->block);
	if (how > 3)
		align <<= rand_r(seed) % 10;
	if (how <= 1) {
		block = how ? realloc(slot->block, size) : reallocarray(slot->block, size, 1);
		require_filled(block, size < slot->size ? size : slot->size, slot->fill);
	} else if (how == 2) {
		block = malloc(size);
	} else if (how == 3) {
		require_filled(block = calloc(size, 1), size, 0);
	} else if (how == 4) {
		block = memalign(align, size);
	} else if (how == 5) {
		block = aligned_alloc(align, size);
	} else {
		require(posix_memalign(&block, align, size) == 0);
	}
	require(block && (uintptr_t)block % align == 0 && malloc_usable_size(block) >= size);
	*slot = (struct slot){ block, malloc_usable_size(block), 1 + rand_r(seed) % 255 };
	memset(block, slot->fill, slot->size);
}

static void churn(size_t who, int rounds)
{
	while (rounds--)
		replace(&slots[who][rand_r(&seeds[who]) % SLOTS], &seeds[who]);
}

static void *run(void *seed)
{
	churn((unsigned *)seed - seeds, 1500);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[THREADS];
	volatile size_t huge = SIZE_MAX - 8;
	int status;

	/* A compiler may take a block that is never used to have been allocated. */
	void *volatile refused[] = { malloc(huge), calloc(huge / 2, 4) };
	require(argc == 2 && !refused[0] && !refused[1]);
	for (size_t i = 0; i < THREADS; i++) {
		seeds[i] = THREADS * strtoul(argv[1], NULL, 10) + i;
		churn(i, rand_r(&seeds[i]) % 600);
	}
	for (size_t i = 1; i < THREADS; i++)
		require(pthread_create(&threads[i], NULL, run, &seeds[i]) == 0);
	pid_t child = fork();
	run(&seeds[0]);
	if (child == 0)
		_exit(0);
	for (size_t i = 1; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return waitpid(child, &status, 0) != child || status != 0;
}
