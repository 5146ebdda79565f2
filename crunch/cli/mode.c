#include "cli/mode.h"

#include <stdlib.h>
#include <sys/stat.h>

bool mode_parse(struct diag *diag, const char *text, mode_t *mode)
{
	char *end;
	unsigned long value = strtoul(text, &end, 8);

	*mode = value;
	return (!*end && value <= ALLPERMS && (value & S_IXUSR)) ||
	       diag_error(diag, NOWHERE, "-m %s: not the octal mode of an executable, such as 755",
	                  text);
}
