#include <stdio.h>
int cancel(void);
void clean(void *text)
{
	printf("b %s\n", (char *)text);
}
int main(void)
{
	return cancel();
}
