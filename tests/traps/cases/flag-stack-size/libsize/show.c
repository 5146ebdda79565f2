#include <pthread.h>
#include <stdio.h>
int show(void)
{
	pthread_attr_t attributes;
	size_t size = 0;
	pthread_attr_init(&attributes);
	pthread_attr_getstacksize(&attributes, &size);
	return printf("%zu\n", size) < 0;
}
