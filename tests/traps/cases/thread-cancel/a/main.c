#include <stdio.h>
int cancel(void);
void clean(void *text)
{
	printf("a %s\n", (char *)text);
}
int main(void)
{
	return cancel();
}
