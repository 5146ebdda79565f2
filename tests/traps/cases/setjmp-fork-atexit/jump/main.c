#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
static sigjmp_buf env;
static void handler(int s)
{
	siglongjmp(env, 7);
}
int main(void)
{
	signal(SIGUSR1, handler);
	if (!sigsetjmp(env, 1))
		raise(SIGUSR1);
	puts("back");
	fflush(stdout);
	raise(SIGTERM);
}
