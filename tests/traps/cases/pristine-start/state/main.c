#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
extern char **environ;
int main(int argc, char **argv)
{
	int e = errno, fd = open("/dev/null", O_RDONLY), n = 0;
	struct sigaction sa;
	sigaction(SIGSEGV, 0, &sa);
	while (environ[n])
		n++;
	printf("errno %d fd %d segv %d env %d %d\n", e, fd, sa.sa_handler == SIG_DFL, n,
	       environ == argv + argc + 1);
	return 0;
}
