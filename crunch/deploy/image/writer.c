#include "deploy/image/writer.h"

#include "base/file.h"
#include "base/words.h"
#include "deploy/image/sink.h"

#include <archive_entry.h>
#include <string.h>

/* The names of one file. */
struct link_group {
	const struct image_file *first, *last;
	unsigned count;
	size_t inode;
};

struct image_writer {
	struct diag *diag;
	struct archive *archive;
	struct image_format format;
	time_t date;
	const char *path;
};

static bool report(const struct image_writer *writer)
{
	int cause = archive_errno(writer->archive);
	const char *text = archive_error_string(writer->archive);

	return diag_error(writer->diag, IN_FILE(writer->path), "cannot write: %s",
	                  cause > 0 || !text ? strerror(cause) : text);
}

static bool write_bytes(const struct image_writer *writer, const void *bytes, size_t size)
{
	return archive_write_data(writer->archive, bytes, size) == (la_ssize_t)size ||
	       report(writer);
}

static bool copy_source(const struct image_writer *writer, const struct image_file *file)
{
	FILE *stream = fopen(file->source, "re");
	char buffer[1 << 16];
	size_t total = 0, got;
	bool ok = true;

	while (stream && ok && !feof(stream) && !ferror(stream) &&
	       (got = fread(buffer, 1, sizeof(buffer), stream)) && (total += got) <= file->size)
		ok = write_bytes(writer, buffer, got);
	if (!stream || ferror(stream))
		ok = diag_error(writer->diag, IN_FILE(file->source), "cannot read: %m");
	else if (ok && total != file->size)
		ok = diag_error(writer->diag, IN_FILE(file->source),
		                "its size changed while it was read");
	if (stream)
		fclose(stream);
	return ok;
}

static bool write_file(const struct image_writer *writer, const struct image_file *file,
                       const struct link_group *group)
{
	/* Of several hard links, tar stores the data with the first and cpio with the last. */
	const struct image_file *holder = writer->format.tar ? group->first : group->last;
	const bool has_data = S_ISREG(file->mode) && file == holder;
	struct archive_entry *entry = archive_entry_new();

	archive_entry_set_pathname(entry, file->path);
	archive_entry_set_mode(entry, file->mode);
	archive_entry_set_mtime(entry, writer->date, 0);
	archive_entry_set_ino(entry, group->inode);
	archive_entry_set_nlink(entry, S_ISDIR(file->mode) ? 2 : group->count);
	archive_entry_set_rdev(entry, file->device);
	archive_entry_set_size(entry, has_data ? file->size : 0);
	if (S_ISLNK(file->mode))
		archive_entry_set_symlink(entry, file->bytes);
	if (writer->format.tar && file != holder)
		archive_entry_set_hardlink(entry, holder->path);
	bool ok = archive_write_header(writer->archive, entry) == ARCHIVE_OK || report(writer);
	archive_entry_free(entry);
	if (ok && has_data)
		ok = file->bytes ? write_bytes(writer, file->bytes, file->size)
		                 : copy_source(writer, file);
	return ok;
}

static struct link_group **group_links(struct region *region, const struct image_tree *tree)
{
	struct link_group **groups = REGION_ARRAY(region, struct link_group *, tree->files.count);
	struct map by_identity = {};

	for (size_t i = 0; i < tree->files.count; i++) {
		const struct image_file *file = tree->files.items[i];
		void *alone = nullptr, **slot = &alone;

		if (file->identity.inode)
			slot = map_slot(region, &by_identity, &file->identity,
			                sizeof(file->identity));
		if (!*slot)
			*slot = region_copy(region,
			                    &(struct link_group){ .first = file, .inode = i + 1 },
			                    sizeof(struct link_group));
		groups[i] = *slot;
		groups[i]->last = file;
		groups[i]->count++;
	}
	return groups;
}

static bool fits_cpio(struct diag *diag, const struct image_tree *tree)
{
	VEC_EACH (file, &tree->files) {
		if ((*file)->size > UINT32_MAX)
			return diag_error(diag, IN_FILE((*file)->source),
			                  "an initramfs holds no file of 4 GiB or more");
		if (TEXT_IS((*file)->path, "TRAILER!!!"))
			return diag_error(diag, IN_FILE((*file)->source),
			                  "that name would end a cpio archive");
	}
	return true;
}

/* Every image has a console, and has it early, since its files are sorted. */
static bool is_image(const char *path)
{
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;
	bool found = false;

	archive_read_support_filter_all(archive);
	archive_read_support_format_cpio(archive);
	archive_read_support_format_tar(archive);
	if (file_is_regular(path) &&
	    archive_read_open_filename(archive, path, 1 << 16) == ARCHIVE_OK)
		while (!found && archive_read_next_header(archive, &entry) == ARCHIVE_OK &&
		       archive_entry_pathname(entry) &&
		       strcmp(archive_entry_pathname(entry), "dev/console") <= 0)
			found = strcmp(archive_entry_pathname(entry), "dev/console") == 0;
	archive_read_free(archive);
	return found;
}

bool writer_run(struct region *region, struct diag *diag, const struct image_tree *tree,
                struct image_format format, time_t date, const char *path)
{
	struct link_group **groups = group_links(region, tree);
	struct output output;

	if ((!format.tar && !fits_cpio(diag, tree)) ||
	    !output_may_replace(diag, path, "image", is_image(path), nullptr) ||
	    !output_open(region, diag, &output, path, tree->is_private ? 0600 : 0666))
		return false;
	const struct image_writer writer = { diag, archive_write_new(), format, date, path };
	/* GNU tar's format, unlike pax, stores a name's bytes whatever the locale. */
	archive_write_set_format(writer.archive, format.tar ? ARCHIVE_FORMAT_TAR_GNUTAR
	                                                    : ARCHIVE_FORMAT_CPIO_SVR4_NOCRC);
	bool ok = sink_open(region, writer.archive, format.compression, output.stream) ==
	                  ARCHIVE_OK ||
	          report(&writer);
	for (size_t i = 0; ok && i < tree->files.count; i++) {
		diag_progress(diag, i, tree->files.count, "writing the image");
		ok = write_file(&writer, tree->files.items[i], groups[i]);
	}
	ok = ok && (archive_write_close(writer.archive) == ARCHIVE_OK || report(&writer));
	archive_write_free(writer.archive);
	if (ok)
		return output_commit(diag, &output);
	output_discard(&output);
	return false;
}
