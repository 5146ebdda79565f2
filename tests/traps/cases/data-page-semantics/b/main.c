#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
char filler[16384] = { [0 ... 16383] = 22 };
const char constant[8] = "const";
static int writable(const void *p)
{
	return read(open("/dev/zero", O_RDONLY), (void *)p, 1) == 1;
}
int main(void)
{
	printf("%d %d\n", writable(filler), writable(constant));
	return 0;
}
