#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv)
{
	if (argc == 1) {
		execl("/proc/self/exe", "worker", "again", (char *)0);
		return 99;
	}
	printf("title as %s\n", argv[0]);
	return 0;
}
