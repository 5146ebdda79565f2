#include "deploy/image/format.h"

#include "base/words.h"

#include <string.h>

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

/* What comes before the suffix, if it promises a format or a compression that the image lacks. */
static const char *other_format(const char *path, size_t length)
{
	static const char *const names[] = {
		".tar",   ".cpio",  ".squashfs", ".sqfs",  ".sqsh",  ".sfs",   ".erofs", ".cramfs",
		".romfs", ".ext2",  ".ext3",     ".ext4",  ".btrfs", ".xfs",   ".f2fs",  ".fat",
		".vfat",  ".jffs2", ".ubi",      ".ubifs", ".iso",   ".qcow2", ".vmdk",  ".wic",
		".oci",   ".zip",   ".7z",       ".deb",   ".rpm",   ".gz",    ".tgz",   ".xz",
		".zst",   ".bz2",   ".lz4",      ".lzma",  ".lzo"
	};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (length >= strlen(names[i]) &&
		    strncasecmp(path + length - strlen(names[i]), names[i], strlen(names[i])) == 0)
			return names[i];
	return nullptr;
}

bool format_from_name(struct diag *diag, const char *path, struct image_format *format)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++) {
		if (!text_ends_with(path, formats[i].suffix))
			continue;
		size_t length = strlen(path) - strlen(formats[i].suffix);
		const char *other = other_format(path, length);
		*format = formats[i].format;
		/* As in root.ext4.img.gz. */
		if (!other && length > strlen(".img") &&
		    text_after(path + length - strlen(".img"), ".img"))
			other = other_format(path, length - strlen(".img"));
		return !other ||
		       (!format->tar && format->compression && strcmp(other, ".cpio") == 0) ||
		       diag_error(diag, IN_FILE(path),
		                  "the name says %s, but the image would be a %s", other,
		                  format->tar ? "tarball" : "cpio archive");
	}
	diag_error(diag, IN_FILE(path), "the name does not say what kind of image to write");
	diag_note(diag, "end it in .cpio for an initramfs or .tar for a root tarball,\n"
	                "and add .gz, .xz or .zst to compress it");
	return false;
}
