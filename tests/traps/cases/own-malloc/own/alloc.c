#include <string.h>
static char arena[1 << 20] __attribute__((aligned(16)));
/* Initialised data that must be in place at the very first call. */
static char *next = arena;
int calls;
int mine(void *p)
{
	return (char *)p >= arena && (char *)p < arena + sizeof arena;
}
static void *take(size_t n)
{
	char *p = next + 16;
	*(size_t *)next = n;
	next = p + ((n + 15) & ~15ul);
	calls++;
	return p;
}
void *malloc(size_t n)
{
	return take(n);
}
void free(void *p)
{
	(void)p;
}
void *calloc(size_t a, size_t b)
{
	return take(a * b);
}
void *realloc(void *p, size_t n)
{
	void *q = take(n);
	if (p) {
		size_t old = *(size_t *)((char *)p - 16);
		memcpy(q, p, old < n ? old : n);
	}
	return q;
}
