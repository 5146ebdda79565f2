#include "link/input/archive.h"

#include <ar.h>
#include <string.h>

#define THIN_MAGIC "!<thin>\n"

struct archive_span {
	char *bytes;
	size_t size;
};

struct archive_parser {
	struct model *model;
	struct archive *archive;
	struct archive_span index, long_names;
	size_t index_width;
};

bool archive_has_magic(const void *bytes, size_t size)
{
	return size >= SARMAG &&
	       (memcmp(bytes, ARMAG, SARMAG) == 0 || memcmp(bytes, THIN_MAGIC, SARMAG) == 0);
}

/* The decimal number that starts a field, or SIZE_MAX. */
static size_t decimal(const char *field, size_t width)
{
	char text[sizeof(struct ar_hdr)] = "";

	memcpy(text, field, width);
	return *text >= '0' && *text <= '9' ? strtoull(text, nullptr, 10) : SIZE_MAX;
}

static const char *member_name(struct archive_parser *parser, const struct ar_hdr *header)
{
	const char *name = header->ar_name;
	size_t length = sizeof(header->ar_name);

	if (name[0] == '/') {
		size_t offset = decimal(name + 1, length - 1);

		if (offset >= parser->long_names.size)
			return nullptr;
		name = parser->long_names.bytes + offset;
		const char *end = memchr(name, '\n', parser->long_names.size - offset);
		if (!end)
			return nullptr;
		length = end - name;
	}
	while (length && name[length - 1] == ' ')
		length--;
	return region_copy(parser->model->region, name,
	                   length - (length && name[length - 1] == '/'));
}

static const char *read_members(struct archive_parser *parser, char *bytes, size_t size)
{
	bool thin = parser->archive->thin = memcmp(bytes, THIN_MAGIC, SARMAG) == 0;

	for (size_t at = SARMAG; at < size; at += at & 1) {
		const struct ar_hdr *header = (const void *)(bytes + at);

		if (size - at < sizeof(*header))
			return "it is truncated";
		struct archive_member member = {
			.offset = at, .size = decimal(header->ar_size, sizeof(header->ar_size))
		};
		if (memcmp(header->ar_fmag, ARFMAG, 2) != 0 || member.size == SIZE_MAX)
			return "a member's header is damaged";
		at += sizeof(*header);
		struct archive_span contents = { bytes + at, member.size };
		if (memcmp(header->ar_name, "/ ", 2) == 0 ||
		    memcmp(header->ar_name, "/SYM64/", 7) == 0) {
			parser->index = contents;
			parser->index_width = header->ar_name[1] == ' ' ? 4 : 8;
		} else if (memcmp(header->ar_name, "// ", 3) == 0) {
			parser->long_names = contents;
		} else if (memcmp(header->ar_name, "#1/", 3) == 0) {
			return "it is in BSD's format; make it with GNU ar or llvm-ar --format=gnu";
		} else {
			member.name = member_name(parser, header);
			if (!member.name)
				return "a member's name is damaged";
			member.bytes = thin ? nullptr : contents.bytes;
			contents.size = thin ? 0 : contents.size;
			VEC_PUSH(parser->model->region, &parser->archive->members, member);
		}
		if (contents.size > size - at)
			return "it is truncated";
		at += contents.size;
	}
	return nullptr;
}

static uint64_t big_endian(const char *bytes, size_t width)
{
	uint64_t value = 0;

	while (width--)
		value = value << 8 | (uint8_t)*bytes++;
	return value;
}

static int by_offset(const void *offset, const void *member)
{
	return ORDER(*(const uint64_t *)offset, ((const struct archive_member *)member)->offset);
}

/* The index is a count, that many offsets of members, and that many names. */
static const char *read_index(struct archive_parser *parser)
{
	struct archive *archive = parser->archive;
	const char *bytes = parser->index.bytes, *end = bytes + parser->index.size;
	size_t width = parser->index_width, words = parser->index.size / width;
	uint64_t count = words ? big_endian(bytes, width) : 0;

	if (count >= words || (count && !archive->members.count))
		return "its index is damaged";
	const char *name = bytes + (count + 1) * width;
	VEC_RESERVE(parser->model->region, &archive->index, count);
	for (uint64_t i = 1; i <= count; i++) {
		uint64_t offset = big_endian(bytes + i * width, width);
		const struct archive_member *member =
			bsearch(&offset, archive->members.items, archive->members.count,
		                sizeof(*member), by_offset);

		if (!member || !memchr(name, 0, end - name))
			return "it is truncated, or its index is damaged";
		VEC_PUSH(parser->model->region, &archive->index,
		         (struct archive_symbol){ model_name(parser->model, name),
		                                  member - archive->members.items });
		name += strlen(name) + 1;
	}
	archive->has_index = true;
	return nullptr;
}

struct archive *archive_parse(struct model *model, struct diag *diag, const char *path, char *bytes,
                              size_t size)
{
	struct archive_parser parser = { .model = model,
		                         .archive = REGION_NEW(model->region, struct archive) };
	const char *problem = archive_has_magic(bytes, size) ? read_members(&parser, bytes, size)
	                                                     : "it does not start like one";

	parser.archive->path = path;
	if (!problem && parser.index.bytes)
		problem = read_index(&parser);
	if (!problem)
		return parser.archive;
	diag_error(diag, IN_FILE(path), "cannot use this archive: %s", problem);
	return nullptr;
}
