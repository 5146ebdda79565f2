#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv)
{
	if (argc == 1) {
		execlp(argv[0], "-login", "again", (char *)0);
		return 99;
	}
	printf("login as %s\n", argv[0]);
	return 0;
}
