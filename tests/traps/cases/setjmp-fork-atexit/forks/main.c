#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
int data = 1, bss;
static void bye(void)
{
	printf("atexit %d %d\n", data, bss);
}
static void in_child(void)
{
	bss = 5;
}
int main(void)
{
	int st;
	atexit(bye);
	pthread_atfork(0, 0, in_child);
	if (!fork()) {
		data = 2;
		return 3;
	}
	wait(&st);
	printf("child %d\n", WEXITSTATUS(st));
	return 0;
}
