#include <pthread.h>
#include <stdio.h>
int deeper(void);
extern __thread int depth;
int target = 4;
__thread int v = 1, zero, *ptr = &target;
static void *show(void *x)
{
	deeper();
	printf("a %d %d %d %d\n", v++, zero++, *ptr, depth);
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
