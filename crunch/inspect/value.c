#include "inspect/value.h"

#include <bsd/vis.h>
#include <stdlib.h>
#include <string.h>

static void release(void *value)
{
	json_decref(value);
}

json_t *value_own(struct region *region, json_t *value)
{
	region_defer(region, release, value);
	return value;
}

json_t *value_of_text(const char *text)
{
	json_t *value = json_string(text);
	char *escaped;

	if (!value && stravis(&escaped, text, VIS_OCTAL) >= 0) {
		value = json_string(escaped);
		free(escaped);
	}
	return value;
}

const char *value_text(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

bool value_is(const json_t *object, const char *key, const char *text)
{
	return strcmp(value_text(object, key), text) == 0;
}
