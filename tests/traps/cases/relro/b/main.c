#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
extern void *__libc_stack_end;
const char *const names[] = { "b", "table" };
static int writable(const void *p)
{
	return read(open("/dev/zero", O_RDONLY), (void *)p, 1) == 1;
}
int main(void)
{
	return printf("%d %d\n", writable(&__libc_stack_end), writable(names)) < 0;
}
