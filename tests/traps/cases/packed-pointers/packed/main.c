/* Pointers at odd offsets in initial values, which the entry copies. */
#include <stdio.h>

static char text[] = "hello";

struct __attribute__((packed)) pair {
	char tag;
	char *pointer;
};

#define FOUR { 'a', text }, { 'b', text + 1 }, { 'c', text + 2 }, { 'd', text + 3 }
_Thread_local struct pair local[] = { FOUR, FOUR, FOUR, FOUR, FOUR };
struct pair global[] = { FOUR, FOUR, FOUR, FOUR, FOUR };

int main(void)
{
	for (int i = 0; i < 20; i++)
		printf("%c %s %c %s\n", local[i].tag, local[i].pointer, global[i].tag,
		       global[i].pointer);
	return 0;
}
