#include <pthread.h>
#include <stdio.h>
__thread char area[1 << 20];
static void *run(void *x)
{
	printf("big %d\n", ++area[sizeof area - 1]);
	return x;
}
int main(void)
{
	pthread_t t;
	run(0);
	pthread_create(&t, 0, run, 0);
	pthread_join(t, 0);
	return 0;
}
