#include <pthread.h>
#include <stdio.h>
static void *show(void *who)
{
	char line[512], perm[8];
	unsigned long lo, hi, here = (unsigned long)line;
	FILE *f = fopen("/proc/self/maps", "r");
	while (fgets(line, sizeof line, f))
		if (sscanf(line, "%lx-%lx %4s", &lo, &hi, perm) == 3 && lo <= here && here < hi)
			printf("%s stack %s\n", (char *)who, perm);
	fclose(f);
	return 0;
}
void stacks(void)
{
	pthread_t t;
	show("main");
	pthread_create(&t, 0, show, "thread");
	pthread_join(t, 0);
}
