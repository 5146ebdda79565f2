#include <err.h>
#include <stdio.h>
#include <sys/prctl.h>
extern char *__progname;
int main(void)
{
	char comm[17] = "";
	prctl(PR_GET_NAME, comm);
	printf("%s %s\n", __progname, comm);
	errx(4, "done");
}
