#include <stdio.h>
const char *run(int *);
int main(void)
{
	int w;
	const char *s = run(&w);
	printf("%s %d\n", s, w);
	return 0;
}
