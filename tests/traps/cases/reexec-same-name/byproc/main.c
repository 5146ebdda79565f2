#include <stdio.h>
#include <unistd.h>
int n = 5;
int main(int argc, char **argv)
{
	printf("byproc %d %d\n", argc, n++);
	fflush(stdout);
	if (argc == 1) {
		execl("/proc/self/exe", argv[0], "again", (char *)0);
		return 99;
	}
	return 3;
}
