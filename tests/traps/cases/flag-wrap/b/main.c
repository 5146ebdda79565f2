#include <stdio.h>
int pick(void), twice(void);
int main(void)
{
	printf("%d %d\n", pick(), twice());
	return 0;
}
