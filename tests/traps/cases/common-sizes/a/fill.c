#include <string.h>
char buf[8192];
int guard;
void fill(void)
{
	memset(buf, 'x', sizeof buf);
}
