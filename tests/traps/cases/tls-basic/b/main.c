#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
int deeper(void);
__thread char v[8] __attribute__((aligned(256))) = "bee";
static void *show(void *x)
{
	volatile uintptr_t p = (uintptr_t)v;
	printf("b %s %d %d\n", v, (int)(p % 256), deeper());
	v[0]++;
	return x;
}
int main(void)
{
	pthread_t t;
	show(0);
	pthread_create(&t, 0, show, 0);
	pthread_join(t, 0);
	show(0);
	return 0;
}
