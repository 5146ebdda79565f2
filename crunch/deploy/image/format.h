/* The archive format and compression that an image's name stands for. */
#pragma once

#include "base/diag.h"

enum compression { COMPRESS_NONE, COMPRESS_GZIP, COMPRESS_XZ, COMPRESS_ZSTD };

struct image_format {
	bool tar; /* otherwise newc cpio */
	enum compression compression;
};

/* False after reporting a name that stands for none. */
[[nodiscard]] bool format_from_name(struct diag *diag, const char *path,
                                    struct image_format *format);
