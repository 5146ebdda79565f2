/* Threads that allocate, grow and free blocks of many sizes, and hand some to each other. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, SLOTS = 4096, STEPS = 250000 };

static _Atomic(char *) handed[SLOTS];

static void *churn(void *seed)
{
	char *own[SLOTS] = { 0 };

	for (int step = 0; step < STEPS; step++) {
		int slot = rand_r(seed) % SLOTS, choice = rand_r(seed) % 8;
		size_t size = 1 + rand_r(seed) % (choice ? 256 : 8192);

		if (choice == 1) {
			free(atomic_exchange(&handed[slot], own[slot]));
			own[slot] = NULL;
		} else if (choice > 2) {
			free(own[slot]);
			own[slot] = NULL;
		}
		char *block = realloc(own[slot], size);
		if (!block)
			abort();
		own[slot] = block;
		memset(block, step, size);
	}
	for (int slot = 0; slot < SLOTS; slot++)
		free(own[slot]);
	return NULL;
}

int main(void)
{
	pthread_t threads[THREADS];
	unsigned seeds[THREADS];

	for (int i = 0; i < THREADS; i++) {
		seeds[i] = i + 1;
		if (pthread_create(&threads[i], NULL, churn, &seeds[i]) != 0)
			return 1;
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
