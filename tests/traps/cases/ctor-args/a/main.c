#include <stdio.h>
#include <string.h>
static char **seen;
__attribute__((constructor)) static void c(int argc, char **argv, char **envp)
{
	const char *s = strrchr(argv[0], '/');
	printf("ctor %d %s %d\n", argc, s ? s + 1 : argv[0], envp == argv + argc + 1);
	seen = argv;
}
int main(int argc, char **argv)
{
	printf("a %d %d\n", argc, seen == argv);
	return 0;
}
