/*
 * A linker lays same-named sections end to end, and programs rely on it: constructor arrays, _init,
 * section sets, a table or a function made of parts from several assembly files. For each program
 * we join such sections into one piece, which is then kept, shared and placed as a whole.
 */
#include "link/bind/scope.h"
#include "link/input/section.h"

#include <string.h>

enum { NO_PRIORITY = 65536 };

struct input_section {
	const struct piece *piece;
	long priority;
	size_t position;
	bool by_name;  /* among those of its priority, which only GNU ld sorts further */
	bool reversed; /* .ctors ran from the end, and .init_array runs from the start */
};

struct output_section {
	const char *name;
	VEC(struct input_section) inputs;
};

struct output_sections {
	VEC(struct output_section) list;
	struct map numbers;
	size_t count; /* of sections */
};

static const struct array {
	const char *name, *legacy, *start, *end;
} arrays[] = {
	{ ".preinit_array", nullptr, "__preinit_array_start", "__preinit_array_end" },
	{ ".init_array", ".ctors", "__init_array_start", "__init_array_end" },
	{ ".fini_array", ".dtors", "__fini_array_start", "__fini_array_end" },
};

/* The output section of a piece that goes by its name, and its place there. */
static const char *output_of(const struct scope *scope, struct input_section *input)
{
	const struct piece *piece = input->piece;
	bool gnu = scope->resolution->link->call.linker->kind == LINKER_GNU;

	for (const struct array *array = arrays; array < arrays + COUNT_OF(arrays); array++) {
		/* A crtbegin.o that walks .ctors itself keeps its markers there. */
		input->reversed = array->legacy && gnu && section_is(piece->name, array->legacy) &&
		                  !strstr(piece->object->name, "/crtbegin") &&
		                  !strstr(piece->object->name, "/crtend");
		if (!input->reversed && !section_is(piece->name, array->name))
			continue;
		const char *suffix = strchr(piece->name + 1, '.');
		if (suffix)
			input->priority = strtol(suffix + 1, nullptr, 10) & 0xffff;
		input->by_name = suffix && gnu;
		if (suffix && input->reversed)
			input->priority = 65535 - input->priority;
		return array->name;
	}
	const char *stem = section_stem(piece->name);
	if (stem && scope->resolution->link->sort == SORT_BY_ALIGNMENT)
		input->priority = -(long)piece->align;
	if (stem && scope->resolution->link->sort == SORT_BY_NAME) {
		input->by_name = true;
		return stem;
	}
	return piece->name;
}

static bool order_shows(struct scope *scope, const struct member *member, const struct piece *piece)
{
	char start[128];

	/* A compiler's object that several programs link is a library in all but name. */
	if (piece->order == ORDER_PLAIN)
		return member->own && (piece->size || piece->symbols.count) &&
		       !(piece->object->compiled && scope->object_users[piece->object->id] > 1);
	if (piece->order != ORDER_BY_NAME)
		return false;
	if (!piece->object->in_libc || piece->name[0] == '.')
		return true;
	snprintf(start, sizeof(start), "__start_%s", piece->name);
	return scope_lacks(scope, start);
}

/* The names such as .rodata.commands that the program has chosen. */
static struct map chosen_names(struct scope *scope)
{
	struct map names = {};

	VEC_EACH (member, &scope->resolution->members)
		VEC_EACH (piece, &member->object->ordered)
			if ((*piece)->order == ORDER_BY_NAME && section_stem((*piece)->name))
				map_put(scope->region, &names, (*piece)->name, *piece);
	return names;
}

static void add_input(struct scope *scope, struct output_sections *outputs,
                      const struct piece *piece)
{
	struct input_section input = { piece, NO_PRIORITY, outputs->count++, false, false };

	if (!section_is_startup(piece->name) && !scope_is_live(scope, piece))
		return;
	const char *name = output_of(scope, &input);
	size_t number = map_number(scope->region, &outputs->numbers, name, strlen(name));
	struct output_section *output = VEC_AT(scope->region, &outputs->list, number);

	output->name = name;
	VEC_PUSH(scope->region, &output->inputs, input);
}

static void collect(struct scope *scope, struct output_sections *outputs)
{
	struct map chosen = chosen_names(scope);

	VEC_EACH (member, &scope->resolution->members) {
		VEC_EACH (piece, &member->object->ordered)
			if (order_shows(scope, member, *piece) && member_keeps(member, *piece))
				add_input(scope, outputs, *piece);
		/* A section that holds a variable of its own name was taken for the compiler's. */
		for (size_t i = 0; map_count(&chosen) && i < member->object->pieces.count; i++) {
			const struct piece *piece = member->object->pieces.items[i];

			if (piece->order != ORDER_BY_NAME && !piece->mergeable &&
			    map_get(&chosen, piece->name) && !order_shows(scope, member, piece) &&
			    member_keeps(member, piece))
				add_input(scope, outputs, piece);
		}
	}
}

static int by_priority(const void *a, const void *b)
{
	const struct input_section *x = a, *y = b;

	if (x->priority != y->priority)
		return ORDER(x->priority, y->priority);
	int by_name = x->by_name && y->by_name ? strcmp(x->piece->name, y->piece->name) : 0;
	return by_name ? by_name : ORDER(x->position, y->position);
}

/* Where a byte of the input goes. */
static uint64_t moved(const struct input_section *input, uint64_t offset)
{
	uint64_t word = input->piece->object->machine->word, size = input->piece->size;

	if (!input->reversed || size % word || offset >= size)
		return offset;
	return size - word - offset / word * word + offset % word;
}

static void append(struct scope *scope, struct piece *whole, uint8_t *bytes,
                   const struct input_section *input, uint64_t offset)
{
	const struct piece *piece = input->piece;

	if (bytes && piece->bytes && !input->reversed)
		memcpy(bytes + offset, piece->bytes, piece->size);
	for (uint64_t i = 0; bytes && piece->bytes && input->reversed && i < piece->size; i++)
		bytes[offset + moved(input, i)] = piece->bytes[i];
	VEC_EACH (reloc, &piece->relocs) {
		struct reloc copy = *reloc;

		copy.offset = offset + moved(input, reloc->offset);
		VEC_PUSH(scope->region, &whole->relocs, copy);
	}
	VEC_EACH (symbol, &piece->symbols) {
		struct symbol *copy = region_copy(scope->region, *symbol, sizeof(**symbol));

		copy->piece = whole;
		copy->value += offset;
		VEC_PUSH(scope->region, &whole->symbols, copy);
	}
}

static const struct piece *make_joined(struct scope *scope, const struct output_section *output)
{
	struct piece *whole = model_piece(scope->model, PIECE_CONSTANT, output->name);
	bool has_bytes = false;

	VEC_EACH (input, &output->inputs) {
		const struct piece *piece = input->piece;

		whole->size = align_up(whole->size, piece->align);
		VEC_PUSH(scope->region, &whole->parts, (struct part){ piece, whole->size });
		whole->size += piece->size;
		whole->align = piece->align > whole->align ? piece->align : whole->align;
		if (piece->kind != PIECE_CONSTANT && whole->kind != PIECE_DATA)
			whole->kind = piece->kind;
		whole->object = whole->object ? whole->object : piece->object;
		has_bytes |= piece->bytes != nullptr;
	}
	uint8_t *bytes = has_bytes ? region_alloc(scope->region, whole->size, 1) : nullptr;
	if (bytes && whole->kind == PIECE_CODE)
		memset(bytes, whole->object->machine->code_fill, whole->size);
	for (size_t i = 0; i < output->inputs.count; i++)
		append(scope, whole, bytes, &output->inputs.items[i], whole->parts.items[i].offset);
	whole->bytes = bytes;
	return whole;
}

/* Programs with the same inputs get the same piece. */
static const struct piece *join(struct scope *scope, const struct output_section *output)
{
	const struct input_section *first = output->inputs.items;
	size_t count = output->inputs.count;

	if (count == 1 && !first->reversed)
		return first->piece;
	uint32_t *key = REGION_ARRAY(scope->region, uint32_t, count);
	for (size_t i = 0; i < count; i++)
		key[i] = first[i].piece->id;
	void **slot = map_slot(scope->region, &scope->joined, key, count * sizeof(*key));
	if (!*slot)
		*slot = (void *)make_joined(scope, output);
	const struct piece *whole = *slot;
	VEC_EACH (part, &whole->parts) {
		struct assignment *assignment = scope_assignment(scope, part->piece);

		assignment->host = whole;
		assignment->offset = part->offset;
	}
	return whole;
}

static void provide_bounds(struct scope *scope, const struct piece *whole, const char *name)
{
	const char *start = nullptr, *end = nullptr;

	for (const struct array *array = arrays; array < arrays + COUNT_OF(arrays); array++)
		if (strcmp(name, array->name) == 0)
			start = array->start, end = array->end;
	if (name[0] != '.') {
		start = region_printf(scope->region, "__start_%s", name);
		end = region_printf(scope->region, "__stop_%s", name);
	}
	if (!start)
		return;
	scope_provide(scope, start, piece_symbol(scope->region, whole, 0));
	scope_provide(scope, end, piece_symbol(scope->region, whole, whole->size));
}

static bool check_kinds(struct scope *scope, struct diag *diag, const struct output_section *output)
{
	const struct piece *code = nullptr, *data = nullptr;

	VEC_EACH (input, &output->inputs) {
		code = input->piece->kind == PIECE_CODE ? input->piece : code;
		data = piece_is_writable(input->piece) ? input->piece : data;
	}
	if (!code || !data)
		return true;
	diag_error(diag, scope->resolution->link->line->place,
	           "%s: section %s is code in %s and writable in %s",
	           scope->resolution->link->program, output->name, code->object->name,
	           data->object->name);
	diag_note(diag,
	          "no memory is both writable and executable here; give them different names");
	return false;
}

bool scope_join_sections(struct scope *scope, struct diag *diag)
{
	struct output_sections outputs = {};

	collect(scope, &outputs);
	VEC_EACH (output, &outputs.list) {
		if (!check_kinds(scope, diag, output))
			return false;
		VEC_SORT(&output->inputs, by_priority);
		provide_bounds(scope, join(scope, output), output->name);
	}
	/* An empty array starts and ends anywhere. */
	for (const struct array *array = arrays; array < arrays + COUNT_OF(arrays); array++) {
		scope_provide(scope, array->start, scope_linker_symbol(scope, "__ehdr_start"));
		scope_provide(scope, array->end, scope_linker_symbol(scope, "__ehdr_start"));
	}
	return true;
}
