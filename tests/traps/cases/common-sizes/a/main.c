#include <stdio.h>
char buf[8];
int guard, opterr;
void fill(void);
int main(void)
{
	fill();
	printf("a %c %d %d\n", buf[0], guard, opterr);
	return 0;
}
