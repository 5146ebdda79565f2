#include <stdio.h>
#include <unistd.h>
int parse(void);
int main(void)
{
	int r = parse();
	printf("%d %d\n", r, optind);
	return 0;
}
