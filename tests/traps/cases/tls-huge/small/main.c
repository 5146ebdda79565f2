#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
static char stack[128 << 10] __attribute__((aligned(4096)));
static pthread_mutex_t hold = PTHREAD_MUTEX_INITIALIZER;
static void *run(void *x)
{
	pthread_mutex_lock(&hold);
	return x;
}
int main(void)
{
	pthread_t t;
	pthread_attr_t at;
	int made = 0;
	struct rlimit lim = { 16 << 20, 16 << 20 };
	pthread_mutex_lock(&hold);
	pthread_attr_init(&at);
	pthread_attr_setstack(&at, stack, sizeof stack);
	printf("own stack: %d\n", pthread_create(&t, &at, run, 0));
	setrlimit(RLIMIT_DATA, &lim);
	pthread_attr_init(&at);
	pthread_attr_setstacksize(&at, 64 << 10);
	for (int i = 0; i < 32; i++)
		made += !pthread_create(&t, &at, run, 0);
	printf("32 small threads in 16 MiB: %d\n", made);
	return 0;
}
