/* Writes an initramfs or a root tarball around a crunched binary. It needs no privilege. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

#include <sys/types.h>

struct image_options {
	const char *binary;
	const char *output;     /* its name chooses the format and the compression */
	struct words additions; /* each SOURCE or SOURCE:PATH; later ones replace earlier ones */
	mode_t mode;            /* of the binary; 0 for 0755 */
	bool tree;              /* names in their own folders in place of /rescue */
};

/* The bytes depend only on the binary, the additions and SOURCE_DATE_EPOCH. */
[[nodiscard]] bool image_run(struct region *region, struct diag *diag,
                             const struct image_options *options);
