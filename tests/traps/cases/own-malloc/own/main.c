#include <stdio.h>
#include <string.h>
extern int calls;
int mine(void *);
static int before_preinit = -1;
static void pre(void)
{
	before_preinit = calls > 0;
}
__attribute__((section(".preinit_array"), used)) static void (*pre_p)(void) = pre;
int main(void)
{
	char *volatile s = strdup("text");
	FILE *f = fopen("/dev/null", "r");
	printf("strdup %d fopen %d called before preinit %d\n", mine(s), mine(f), before_preinit);
	return fclose(f);
}
