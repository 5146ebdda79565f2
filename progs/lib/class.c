#include "class.h"

#include <string.h>

const char *class_ranges(const char *name, size_t size)
{
	static const struct {
		char name[7], ranges[10];
	} classes[] = {
		{ "alnum", "09AZaz" },   { "alpha", "AZaz" },
		{ "blank", "\t\t  " },   { "cntrl", "\0\37\177\177" },
		{ "digit", "09" },       { "graph", "!~" },
		{ "lower", "az" },       { "print", " ~" },
		{ "punct", "!/:@[`{~" }, { "space", "\t\r  " },
		{ "upper", "AZ" },       { "xdigit", "09AFaf" },
	};

	for (size_t i = 0; i < sizeof classes / sizeof *classes; i++)
		if (strlen(classes[i].name) == size && memcmp(classes[i].name, name, size) == 0)
			return classes[i].ranges;
	return NULL;
}
