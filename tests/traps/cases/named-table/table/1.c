/* A table that several files build stays whole, even where a variable has the name of its section.
 */
#include <stdio.h>

#define IN(name) __attribute__((section(name), used))

IN(".data.rows") int first[1] = { 1 };
extern int last[];

int main(void)
{
	const int *volatile at = first;
	const int *volatile end = last;

	while (at < end)
		printf("%d\n", *at++);
	return 0;
}
