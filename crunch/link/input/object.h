/* Cuts an ELF object into pieces. */
#pragma once

#include "link/input/model.h"

/* name is "path" or "archive(member)". The bytes are borrowed. Null after reporting. */
[[nodiscard]] const struct object *object_load(struct model *model, struct diag *diag,
                                               const char *name, void *bytes, size_t size);

/* Whether the bytes start like something that object_load takes. */
bool object_has_magic(const void *bytes, size_t size);
