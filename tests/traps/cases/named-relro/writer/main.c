/* musl protects nothing in a static program, so these variables can be written. */
#include <stdio.h>

#define IN(name) __attribute__((section(name), used))

IN(".data.rel.ro") static const char *volatile plain = "old";
IN(".data.rel.ro.hooks") static const char *volatile named = "old";

int main(void)
{
	plain = named = "new";
	return printf("%s %s\n", plain, named) < 0;
}
