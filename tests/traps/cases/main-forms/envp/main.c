#include <stdio.h>
extern char **environ;
int main(int argc, char **argv, char **envp)
{
	printf("%d %d %d\n", argc, envp == environ, envp == argv + argc + 1);
	return 258;
}
