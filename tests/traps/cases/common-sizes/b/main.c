#include <stdio.h>
#include <unistd.h>
long buf[2];
int guard = 7;
int main(int argc, char **argv)
{
	int c = getopt(argc, argv, "x");
	printf("b %ld %d %d %d\n", buf[1], guard, c, opterr);
	return 0;
}
