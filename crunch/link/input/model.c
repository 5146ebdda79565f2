#include "link/input/model.h"

#include <assert.h>
#include <endian.h>
#include <string.h>

struct model *model_new(struct region *region)
{
	struct model *model = REGION_NEW(region, struct model);

	model->region = region;
	model_name(model, "");
	return model;
}

struct model *model_extend(struct region *region, const struct model *base)
{
	struct model *model = REGION_NEW(region, struct model);

	assert(!base->base);
	*model = (struct model){ .region = region,
		                 .base = base,
		                 .piece_count = base->piece_count,
		                 .object_count = base->object_count };
	words_add_all(region, &model->names, &base->names);
	return model;
}

name_id model_name(struct model *model, const char *name)
{
	/* The default version of a symbol, name@@VERSION, answers to the plain name. */
	const char *version = strstr(name, "@@");
	size_t length = version ? (size_t)(version - name) : strlen(name);
	const struct model *base = model->base;
	size_t id = base ? map_find_number(&base->numbers, name, length) : SIZE_MAX;

	if (id == SIZE_MAX)
		id = (base ? base->names.count : 0) +
		     map_number(model->region, &model->numbers, name, length);
	if (id == model->names.count)
		words_add(model->region, &model->names, region_copy(model->region, name, length));
	return id;
}

struct piece *model_piece(struct model *model, enum piece_kind kind, const char *name)
{
	return piece_new(model->region, &model->piece_count, kind, name);
}

struct piece *piece_new(struct region *region, uint32_t *count, enum piece_kind kind,
                        const char *name)
{
	struct piece *piece = REGION_NEW(region, struct piece);

	*piece = (struct piece){ .id = (*count)++, .kind = kind, .name = name, .align = 1 };
	return piece;
}

struct symbol *piece_symbol(struct region *region, const struct piece *piece, int64_t value)
{
	struct symbol *symbol = REGION_NEW(region, struct symbol);

	*symbol = (struct symbol){ .name = "",
		                   .object = piece->object,
		                   .piece = piece,
		                   .value = value,
		                   .home = HOME_PIECE };
	return symbol;
}

const char *piece_label(const struct piece *piece)
{
	const struct symbol *best = nullptr;

	VEC_EACH (symbol, &piece->symbols) {
		if ((*symbol)->global && !(*symbol)->weak)
			return (*symbol)->name;
		if (!best && ((*symbol)->global || (*symbol)->type != STT_NOTYPE))
			best = *symbol;
	}
	return best ? best->name : piece->name;
}

uint32_t read_32(const uint8_t *bytes)
{
	uint32_t value;

	memcpy(&value, bytes, sizeof(value));
	return le32toh(value);
}

void write_32(uint8_t *bytes, uint32_t value)
{
	value = htole32(value);
	memcpy(bytes, &value, sizeof(value));
}
