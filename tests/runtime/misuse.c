/* Misuses the heap in the way that its first argument names, with blocks of the size in its second.
 */
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(clang-analyzer-*,bugprone-*) */
int main(int argc, char **argv)
{
	size_t size = strtoul(argv[argc - 1], 0, 10);
	char *volatile first = malloc(size), *volatile second = malloc(size), *volatile other;

	if (strcmp(argv[1], "overrun") == 0) {
		first[size] = 'x';
		free(first);
	} else if (strcmp(argv[1], "zeros") == 0) {
		memset(second, 0, size + 24);
		free(second);
	} else if (strcmp(argv[1], "twice") == 0) {
		free(first);
		other = malloc(size);
		free(first);
	} else if (strcmp(argv[1], "link") == 0) {
		free(first);
		free(second);
		*(char **)second = argv[0];
		other = malloc(size);
	} else if (strcmp(argv[1], "inside") == 0) {
		memcpy(first + 8, second - 8, 8);
		free(first + 16);
	}
	(void)other;
	return 0;
}
/* NOLINTEND(clang-analyzer-*,bugprone-*) */
