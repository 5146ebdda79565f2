#include "deploy/image/sink.h"

#include <errno.h>
#include <lzma.h>

/* libarchive's xz filter insists on a CRC64, which the kernel rejects, so liblzma does that job. */
struct xz_sink {
	lzma_stream lzma;
	FILE *stream;
};

static bool xz_pump(struct archive *archive, struct xz_sink *sink, lzma_action action)
{
	uint8_t buffer[1 << 16];
	lzma_ret status;

	do {
		sink->lzma.next_out = buffer;
		sink->lzma.avail_out = sizeof(buffer);
		status = lzma_code(&sink->lzma, action);
		size_t size = sizeof(buffer) - sink->lzma.avail_out;
		bool coded = status == LZMA_OK || status == LZMA_STREAM_END;
		if (!coded || fwrite(buffer, 1, size, sink->stream) != size) {
			archive_set_error(archive, coded ? errno : ENOMEM, "xz compression failed");
			return false;
		}
	} while (action == LZMA_FINISH ? status != LZMA_STREAM_END : sink->lzma.avail_in > 0);
	return true;
}

static la_ssize_t xz_write(struct archive *archive, void *context, const void *bytes, size_t size)
{
	struct xz_sink *sink = context;

	sink->lzma.next_in = bytes;
	sink->lzma.avail_in = size;
	return xz_pump(archive, sink, LZMA_RUN) ? (la_ssize_t)size : -1;
}

static int xz_close(struct archive *archive, void *sink)
{
	return xz_pump(archive, sink, LZMA_FINISH) ? ARCHIVE_OK : ARCHIVE_FATAL;
}

static void xz_release(void *lzma)
{
	lzma_end(lzma);
}

static int xz_open(struct region *region, struct archive *archive, FILE *stream)
{
	struct xz_sink *sink = REGION_NEW(region, struct xz_sink);

	sink->stream = stream;
	if (lzma_easy_encoder(&sink->lzma, LZMA_PRESET_DEFAULT, LZMA_CHECK_CRC32) != LZMA_OK) {
		archive_set_error(archive, ENOMEM, "cannot start xz compression");
		return ARCHIVE_FATAL;
	}
	region_defer(region, xz_release, &sink->lzma);
	return archive_write_open(archive, sink, nullptr, xz_write, xz_close);
}

int sink_open(struct region *region, struct archive *archive, enum compression compression,
              FILE *stream)
{
	int status = ARCHIVE_OK;

	/* No padding after the end, which decompressors take for garbage. */
	archive_write_set_bytes_in_last_block(archive, 1);
	if (compression == COMPRESS_XZ)
		return xz_open(region, archive, stream);
	if (compression == COMPRESS_GZIP && !(status = archive_write_add_filter_gzip(archive)))
		status = archive_write_set_options(archive, "gzip:!timestamp");
	if (compression == COMPRESS_ZSTD && !(status = archive_write_add_filter_zstd(archive)))
		status = archive_write_set_options(archive, "zstd:compression-level=12");
	return status ? status : archive_write_open_FILE(archive, stream);
}
