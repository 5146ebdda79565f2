#include <stdio.h>
#include <unistd.h>
int n = 1;
int main(int argc, char **argv)
{
	printf("byname %d %d\n", argc, n++);
	fflush(stdout);
	if (argc == 1) {
		execlp(argv[0], argv[0], "again", (char *)0);
		return 99;
	}
	return 2;
}
