/* What the size report and crunchbench need of JSON beyond Jansson. */
#pragma once

#include "base/region.h"

#include <jansson.h>

/* Hands a value to the region, and returns it. */
json_t *value_own(struct region *region, json_t *value);
/* A JSON string of any bytes: text that is not UTF-8 is escaped. */
json_t *value_of_text(const char *text);
/* A member as text, or "". */
const char *value_text(const json_t *object, const char *key);
bool value_is(const json_t *object, const char *key, const char *text);

/* Declares item as each element of the object's array in turn. */
#define VALUE_EACH(item, object, key)                                                              \
	for (size_t item##_index = 0, item##_more = 1; item##_more; item##_more = 0)               \
		for (const json_t *item;                                                           \
		     (item = json_array_get(json_object_get(object, key), item##_index));          \
		     item##_index++)
