#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int pick(void), twice(void), calls;
void *__real_malloc(size_t n);
void *__wrap_malloc(size_t n)
{
	calls++;
	return __real_malloc(n);
}
int main(void)
{
	int before = calls;
	char *volatile text = "text", *volatile copy = strdup(text);
	int seen = calls - before;
	printf("%d %d %d\n", pick(), twice(), seen);
	free(copy);
	return 0;
}
