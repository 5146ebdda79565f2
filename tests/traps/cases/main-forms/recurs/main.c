#include <stdio.h>
int again(int);
int main(int argc, char **argv)
{
	printf("depth %d\n", argc);
	return argc < 3 ? again(argc + 1) + 1 : 0;
}
