/* ar archives, plain and thin. libelf reads neither thin ones nor damaged ones rightly. */
#pragma once

#include "link/input/model.h"

struct archive_member {
	const char *name; /* in a thin archive, a path from the archive's folder */
	uint64_t offset;  /* of its header */
	void *bytes;      /* null in a thin archive */
	size_t size;
	const struct object *object; /* once it is loaded */
};

struct archive_symbol {
	name_id name;
	uint32_t member;
};

struct archive {
	const char *path;
	bool thin, has_index;
	VEC(struct archive_member) members;
	VEC(struct archive_symbol) index; /* in the file's order, which decides what is pulled */
};

bool archive_has_magic(const void *bytes, size_t size);
/* The bytes are borrowed. Null after reporting. */
[[nodiscard]] struct archive *archive_parse(struct model *model, struct diag *diag,
                                            const char *path, char *bytes, size_t size);
