#include "load/model.h"

#include <endian.h>
#include <string.h>

struct model *model_new(struct arena *arena)
{
	struct model *model = ARENA_NEW(arena, struct model);

	model->arena = arena;
	model_name(model, "");
	return model;
}

name_id model_name(struct model *model, const char *name)
{
	/* The default version of a symbol, name@@VERSION, answers to the plain name. */
	const char *version = strstr(name, "@@");
	size_t length = version ? (size_t)(version - name) : strlen(name);
	name_id id = map_number(model->arena, &model->numbers, name, length);

	if (id == model->names.count)
		words_add(model->arena, &model->names, arena_copy(model->arena, name, length));
	return id;
}

struct piece *model_piece(struct model *model, enum piece_kind kind, const char *name)
{
	struct piece *piece = ARENA_NEW(model->arena, struct piece);

	*piece = (struct piece){
		.id = model->piece_count++, .kind = kind, .name = name, .align = 1
	};
	return piece;
}

struct symbol *model_symbol(struct model *model, const struct piece *piece, int64_t value)
{
	struct symbol *symbol = ARENA_NEW(model->arena, struct symbol);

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
