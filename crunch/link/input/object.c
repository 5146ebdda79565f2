#include "link/input/object.h"

#include "base/file.h"
#include "link/input/cut.h"
#include "link/input/known.h"
#include "link/input/padding.h"
#include "link/input/section.h"

#include <string.h>

/* No code model reaches further, and sums of sizes below it cannot overflow. */
constexpr uint64_t MAX_SIZE = 1ULL << 40;
constexpr uint64_t MAX_ALIGN = 1ULL << 30;

/* What became of one section. */
struct slot {
	struct piece *whole;
	struct cuts cuts; /* if it was cut; whole is then not part of the object */
	bool frames, keep_whole;
	bool has_symbol, has_namesake; /* a symbol, and one that the section is named after */
	uint32_t group;
};

struct loader {
	struct model *model;
	struct region *region;
	const struct tables *tables;
	struct object *object;
	struct slot *slots;
	struct symbol *symbols;
	const char *problem;
};

static bool fail(struct loader *loader, const char *problem)
{
	loader->problem = problem;
	return false;
}

static bool is_bitcode(const void *bytes, size_t size)
{
	return size >= 4 && memcmp(bytes, "BC\xc0\xde", 4) == 0;
}

bool object_has_magic(const void *bytes, size_t size)
{
	return is_bitcode(bytes, size) || (size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0);
}

static uint32_t add_group(struct loader *loader, const char *signature)
{
	VEC_PUSH(loader->region, &loader->object->groups, model_name(loader->model, signature));
	return loader->object->groups.count;
}

static bool read_group(struct loader *loader, const struct table_section *section)
{
	const struct tables *tables = loader->tables;

	if (section->size < 4 || !section->bytes || section->info >= tables->symbols.count)
		return fail(loader, "a section group is damaged");
	if (!(read_32(section->bytes) & GRP_COMDAT))
		return true;
	const struct table_symbol *key = &tables->symbols.items[section->info];
	bool by_section = !*key->name && key->section < tables->sections.count;
	uint32_t group = add_group(loader, by_section ? tables->sections.items[key->section].name
	                                              : key->name);
	for (uint64_t at = 4; at + 4 <= section->size; at += 4) {
		uint32_t member = read_32(section->bytes + at);

		if (member >= tables->sections.count)
			return fail(loader, "a section group is damaged");
		loader->slots[member].group = group;
	}
	return true;
}

/* Sections that say something about the whole object. */
static bool read_facts(struct loader *loader, size_t index)
{
	const struct table_section *section = &loader->tables->sections.items[index];
	struct object *object = loader->object;

	if (section->type == SHT_GROUP)
		return read_group(loader, section);
	if (text_after(section->name, ".gnu.linkonce.") && !loader->slots[index].group)
		loader->slots[index].group = add_group(loader, section->name);
	if (strcmp(section->name, ".note.GNU-stack") == 0) {
		object->has_stack_note = true;
		object->wants_executable_stack |= (section->flags & SHF_EXECINSTR) != 0;
	}
	object->compiled |= strcmp(section->name, ".comment") == 0;
	object->has_debug |= strcmp(section->name, ".debug_info") == 0 && section->bytes;
	if (section->type == object->machine->attributes_type && section->bytes)
		object->attributes = section;
	if (text_after(section->name, ".gnu.lto_.symtab"))
		object->fat_lto = LTO_GCC;
	else if (strcmp(section->name, ".llvm.lto") == 0)
		object->fat_lto = LTO_LLVM;
	if (text_after(section->name, ".gnu.warning.") && section->bytes)
		words_add(loader->region, &object->warnings,
		          region_copy(loader->region, section->bytes, section->size));
	return true;
}

/* The offset that a relocation adds to its symbol, if that can be known. */
static bool read_addend(const struct machine *machine, const struct table_section *section,
                        const struct table_reloc *reloc, int64_t *addend)
{
	*addend = reloc->addend;
	if (machine->rela)
		return true;
	if (reloc->type != machine->absolute_32 || reloc->offset + 4 > section->size)
		return false;
	*addend = (int32_t)read_32(section->bytes + reloc->offset);
	return true;
}

/* A mergeable section is cut only if every reference to it surely means one entry. */
static void find_uncuttable(struct loader *loader)
{
	const struct tables *tables = loader->tables;
	int64_t addend;

	VEC_EACH (symbol, &tables->symbols)
		if (ELF64_ST_BIND(symbol->info) != STB_LOCAL &&
		    symbol->section < tables->sections.count)
			loader->slots[symbol->section].keep_whole = true;
	VEC_EACH (section, &tables->sections) {
		/* Debug information must have no say in the layout. */
		if (!(section->flags & SHF_ALLOC))
			continue;
		VEC_EACH (reloc, &section->relocs) {
			const struct table_symbol *symbol = &tables->symbols.items[reloc->symbol];

			if (ELF64_ST_TYPE(symbol->info) != STT_SECTION ||
			    symbol->section >= tables->sections.count)
				continue;
			if (!read_addend(loader->object->machine, section, reloc, &addend) ||
			    (uint64_t)addend > tables->sections.items[symbol->section].size)
				loader->slots[symbol->section].keep_whole = true;
		}
	}
}

static void find_namesakes(struct loader *loader)
{
	const struct tables *tables = loader->tables;

	VEC_EACH (symbol, &tables->symbols) {
		if (symbol->section >= tables->sections.count || !*symbol->name ||
		    strchr(".$", *symbol->name) || ELF64_ST_TYPE(symbol->info) == STT_SECTION)
			continue;
		struct slot *slot = &loader->slots[symbol->section];
		slot->has_symbol = true;
		slot->has_namesake =
			slot->has_namesake ||
			section_is_named_after(tables->sections.items[symbol->section].name,
		                               symbol->name);
	}
}

static bool make_pieces(struct loader *loader, size_t index)
{
	const struct table_section *section = &loader->tables->sections.items[index];
	struct slot *slot = &loader->slots[index];
	struct piece *whole = slot->whole = section_piece(loader->model, loader->object, section,
	                                                  slot->has_symbol && !slot->has_namesake);

	if (!whole)
		return true;
	if (whole->size > MAX_SIZE || whole->align > MAX_ALIGN ||
	    (!whole->bytes && !piece_is_writable(whole) && whole->size > MAX_ALIGN))
		return fail(loader, "a section's size or alignment is beyond any address space");
	if ((section->flags & SHF_WRITE) && (section->flags & SHF_EXECINSTR) && whole->size)
		return fail(loader,
		            "a section is both writable and executable; drop one of the flags");
	whole->group = slot->group;
	slot->frames = strcmp(section->name, ".eh_frame") == 0 && section->bytes;
	if (slot->frames && !cut_frames(loader->model, whole, &slot->cuts))
		return fail(loader, "its .eh_frame is damaged");
	if (!slot->frames && (section->flags & SHF_MERGE) && whole->kind == PIECE_CONSTANT &&
	    whole->order == ORDER_FREE && whole->bytes && !section->relocs.count &&
	    !slot->keep_whole)
		slot->cuts = cut_mergeable(loader->model, whole, section);

	VEC_EACH (cut, &slot->cuts)
		VEC_PUSH(loader->region, &loader->object->pieces, cut->piece);
	if (slot->frames || slot->cuts.count)
		return true;
	VEC_PUSH(loader->region, &loader->object->pieces, whole);
	if (whole->order != ORDER_FREE || whole->retained)
		VEC_PUSH(loader->region, &loader->object->ordered, whole);
	return true;
}

static struct piece *place_common(struct loader *loader, struct symbol *symbol)
{
	struct piece *piece = model_piece(
		loader->model, symbol->type == STT_TLS ? PIECE_TLS : PIECE_DATA, "COMMON");

	piece->object = loader->object;
	piece->size = symbol->size;
	piece->align = symbol->value ? symbol->value : 1;
	symbol->value = 0;
	symbol->home = HOME_COMMON;
	symbol->type = symbol->type == STT_TLS ? STT_TLS : STT_OBJECT;
	VEC_PUSH(loader->region, &loader->object->pieces, piece);
	return piece;
}

static struct piece *place_in_section(const struct slot *slot, struct symbol *symbol)
{
	symbol->unloaded = !slot->whole || slot->whole->kind == PIECE_DEBUG;
	if (slot->frames || !slot->whole) {
		symbol->home = slot->frames ? HOME_FRAMES : HOME_ABSOLUTE;
		return nullptr;
	}
	symbol->home = HOME_PIECE;
	if (!slot->cuts.count)
		return slot->whole;
	const struct cut *cut = cut_find(&slot->cuts, symbol->value);
	symbol->value -= cut->offset;
	return cut->piece;
}

static bool make_symbol(struct loader *loader, size_t index)
{
	const struct table_symbol *from = &loader->tables->symbols.items[index];
	struct object *object = loader->object;
	struct symbol *symbol = &loader->symbols[index];
	struct piece *piece = nullptr;
	bool local = ELF64_ST_BIND(from->info) == STB_LOCAL || !*from->name;

	*symbol = (struct symbol){ .name = from->name,
		                   .object = object,
		                   .value = from->value,
		                   .size = from->size,
		                   .global = local ? 0 : model_name(loader->model, from->name),
		                   .type = ELF64_ST_TYPE(from->info),
		                   .other = from->other,
		                   .weak = ELF64_ST_BIND(from->info) == STB_WEAK };
	if (object->shared) {
		symbol->home = from->section == SHN_UNDEF ? HOME_UNDEFINED : HOME_SHARED;
	} else if (from->section == TABLE_COMMON) {
		if (from->size > MAX_SIZE || from->value > MAX_ALIGN ||
		    (from->value & (from->value - 1)))
			return fail(loader, "a common symbol has an impossible size or alignment");
		piece = place_common(loader, symbol);
	} else if (from->section == TABLE_ABSOLUTE || (from->section == SHN_UNDEF && local)) {
		symbol->home = HOME_ABSOLUTE;
	} else if (from->section != SHN_UNDEF) {
		if (from->value > MAX_SIZE && from->value < -MAX_SIZE)
			return fail(loader, "a symbol lies far outside its section");
		piece = place_in_section(&loader->slots[from->section], symbol);
	}
	symbol->piece = piece;
	if (piece && *from->name && symbol->type != STT_SECTION && !text_after(from->name, ".L"))
		VEC_PUSH(loader->region, &piece->symbols, symbol);
	if (symbol->global)
		VEC_PUSH(loader->region, &object->globals, symbol);
	if (symbol->type == STT_FILE && !object->source)
		object->source = path_base(from->name);
	object->lto |= !local && strcmp(from->name, "__gnu_lto_slim") == 0;
	return true;
}

/* A section's symbol and an addend pick one entry of a section that was cut. */
static void aim_at_entry(struct loader *loader, const struct table_section *section,
                         const struct table_reloc *from, struct reloc *reloc)
{
	const struct table_symbol *symbol = &loader->tables->symbols.items[from->symbol];
	const struct machine *machine = loader->object->machine;
	int64_t addend;

	if (reloc->symbol->type != STT_SECTION || !reloc->symbol->piece ||
	    symbol->section >= loader->tables->sections.count)
		return;
	const struct cuts *cuts = &loader->slots[symbol->section].cuts;
	if (!cuts->count || !read_addend(machine, section, from, &addend))
		return;
	const struct cut *cut = cut_find(cuts, addend);
	reloc->symbol =
		piece_symbol(loader->model->region, cut->piece, machine->rela ? 0 : -cut->offset);
	reloc->addend = machine->rela ? addend - cut->offset : 0;
}

static bool make_relocs(struct loader *loader, size_t index)
{
	const struct table_section *section = &loader->tables->sections.items[index];
	const struct slot *slot = &loader->slots[index];
	const struct machine *machine = loader->object->machine;
	enum reloc_role previous = RELOC_ADDRESS;

	if (!slot->whole || !section->relocs.count || (slot->frames && !slot->cuts.count))
		return true;
	if (!slot->frames)
		VEC_RESERVE(loader->region, &slot->whole->relocs, section->relocs.count + 1);
	const uint8_t *code = slot->whole->kind == PIECE_CODE ? section->bytes : nullptr;
	VEC_EACH (from, &section->relocs) {
		struct reloc reloc = { from->offset, from->addend, &loader->symbols[from->symbol],
			               from->type,
			               machine_role(machine, from->type, code, from->offset) };
		struct piece *piece = slot->whole;

		if (previous == RELOC_TLS_REQUEST)
			reloc.role = RELOC_TLS_CALL;
		previous = reloc.role;
		if (reloc.role == RELOC_HINT || (reloc.type == 0 && from->symbol == 0))
			continue;
		aim_at_entry(loader, section, from, &reloc);
		if (slot->frames) {
			const struct cut *cut = cut_find(&slot->cuts, reloc.offset);

			piece = cut->piece;
			reloc.offset -= cut->offset;
		}
		uint64_t width = machine_address_width(machine, reloc.type);
		width = width ? width : reloc.type != 0;
		reloc.type = machine_portable_type(
			machine, reloc.type, piece->kind == PIECE_CODE ? section->bytes : nullptr,
			from->offset);
		if (reloc.offset > piece->size || width > piece->size - reloc.offset)
			return fail(loader, "a relocation runs past the end of its section");
		VEC_PUSH(loader->region, &piece->relocs, reloc);
	}
	return true;
}

static bool for_each(struct loader *loader, size_t count, bool (*step)(struct loader *, size_t))
{
	for (size_t i = 0; i < count; i++)
		if (!step(loader, i))
			return false;
	return true;
}

static bool load(struct loader *loader)
{
	size_t sections = loader->tables->sections.count, symbols = loader->tables->symbols.count;

	loader->slots = REGION_ARRAY(loader->region, struct slot, sections);
	loader->symbols = REGION_ARRAY(loader->region, struct symbol, symbols);
	if (loader->object->shared) {
		VEC_EACH (section, &loader->tables->sections)
			if (strcmp(section->name, ".interp") == 0 &&
			    !strstr(loader->object->name, ".so"))
				return fail(loader, "it is an executable, not an object");
		return for_each(loader, symbols, make_symbol);
	}
	find_uncuttable(loader);
	find_namesakes(loader);
	if (!for_each(loader, sections, read_facts) || !for_each(loader, sections, make_pieces) ||
	    !for_each(loader, symbols, make_symbol) || !for_each(loader, sections, make_relocs))
		return false;
	for (size_t i = 0; i < sections; i++) {
		const struct table_section *section = &loader->tables->sections.items[i];

		if (section->flags & SHF_LINK_ORDER && loader->slots[i].whole)
			loader->slots[i].whole->follows = loader->slots[section->link].whole;
	}
	VEC_EACH (piece, &loader->object->pieces)
		if ((*piece)->kind == PIECE_FDE || (*piece)->kind == PIECE_EXIDX)
			cut_attach_unwind(loader->model, *piece);
	return true;
}

const struct object *object_load(struct model *model, struct diag *diag, const char *name,
                                 void *bytes, size_t size)
{
	struct object *object = REGION_NEW(model->region, struct object);

	*object =
		(struct object){ .id = model->object_count++,
		                 .name = name,
		                 .lto = is_bitcode(bytes, size),
		                 .in_libc = strstr(name, "/libc.a(") || strstr(name, "/libc.so") ||
		                            strstr(name, "/ld-linux") };
	if (object->lto)
		return object;
	struct loader loader = { .model = model, .region = model->region, .object = object };
	struct tables *tables = nullptr;
	if (object_has_magic(bytes, size))
		loader.tables = tables = tables_read(model->region, diag, name, bytes, size);
	else
		diag_error(diag, IN_FILE(name), "cannot use this file: it is not an ELF object");
	if (!tables)
		return nullptr;
	object->machine = machine_find(tables->machine, tables->word, tables->big_endian);
	object->flags = tables->flags;
	object->shared = tables->type == ET_DYN;
	if (!object->machine) {
		diag_error(diag, IN_FILE(name), "unsupported machine: number %u, %u-bit %s-endian",
		           tables->machine, tables->word * 8,
		           tables->big_endian ? "big" : "little");
		diag_note(diag, "supported: x86-64, and little-endian aarch64, arm and riscv64");
		return nullptr;
	}
	const char *unknown =
		object->shared ? nullptr : known_check(model->region, object->machine, tables);
	if (unknown) {
		diag_error(diag, IN_FILE(name), "cannot use this file: %s", unknown);
		diag_note(diag, "crunchgen does not know what a linker would make of that");
		return nullptr;
	}
	if (object->machine->alignment)
		padding_trim(model->region, object->machine, tables);
	if (!load(&loader)) {
		diag_error(diag, IN_FILE(name), "cannot use this file: %s", loader.problem);
		return nullptr;
	}
	if (!object->source) {
		const char *member = text_ends_with(name, ")") ? strrchr(name, '(') : nullptr;

		object->source = path_base(
			member ? region_copy(model->region, member + 1, strlen(member) - 2) : name);
	}
	return object;
}
