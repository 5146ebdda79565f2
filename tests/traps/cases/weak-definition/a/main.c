#include <stdio.h>
const char *run(int *);
const char *hook(void)
{
	return "a's";
}
int width = 132;
int main(void)
{
	int w;
	const char *s = run(&w);
	printf("%s %d\n", s, w);
	return 0;
}
