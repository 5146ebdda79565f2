#include <malloc.h>
#include <stdio.h>
/* libstdc++ allocates a 72 KiB exception pool in a constructor. */
int main(void)
{
	printf("heap in use above 64 KiB: %d\n", mallinfo2().uordblks > 65536);
	return 0;
}
