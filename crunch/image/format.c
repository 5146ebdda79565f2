#include "image/format.h"

#include "base/words.h"

/* The first match wins. */
static const struct {
	const char *suffix;
	struct image_format format;
} formats[] = {
	{ ".tar", { true, COMPRESS_NONE } },      { ".tar.gz", { true, COMPRESS_GZIP } },
	{ ".tgz", { true, COMPRESS_GZIP } },      { ".tar.xz", { true, COMPRESS_XZ } },
	{ ".txz", { true, COMPRESS_XZ } },        { ".tar.zst", { true, COMPRESS_ZSTD } },
	{ ".tar.zstd", { true, COMPRESS_ZSTD } }, { ".tzst", { true, COMPRESS_ZSTD } },
	{ ".cpio", { false, COMPRESS_NONE } },    { ".img", { false, COMPRESS_GZIP } },
	{ ".gz", { false, COMPRESS_GZIP } },      { ".xz", { false, COMPRESS_XZ } },
	{ ".zst", { false, COMPRESS_ZSTD } },     { ".zstd", { false, COMPRESS_ZSTD } },
};

bool format_from_name(struct diag *diag, const char *path, struct image_format *format)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (text_ends_with(path, formats[i].suffix)) {
			*format = formats[i].format;
			return true;
		}
	}
	diag_error(diag, IN_FILE(path), "the name does not say what kind of image to write");
	diag_note(diag, "end it in .cpio for an initramfs or .tar for a root tarball,\n"
	                "and add .gz, .xz or .zst to compress it");
	return false;
}
