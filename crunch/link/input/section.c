#include "link/input/section.h"

#include <string.h>

bool section_is(const char *name, const char *stem)
{
	const char *rest = text_after(name, stem);

	return rest && (!*rest || *rest == '.');
}

static const char *find_stem(const char *name, const char *const *stems)
{
	while (*stems && !section_is(name, *stems))
		stems++;
	return *stems;
}

static bool is_constructor_array(const char *name)
{
	static const char *const stems[] = { ".preinit_array", ".init_array", ".fini_array",
		                             ".ctors",         ".dtors",      nullptr };

	return find_stem(name, stems);
}

bool section_is_startup(const char *name)
{
	return is_constructor_array(name) || TEXT_IS(name, ".init", ".fini");
}

const char *section_stem(const char *name)
{
	static const char *const stems[] = { ".text",    ".rodata",  ".data.rel.ro", ".data",
		                             ".bss",     ".tdata",   ".tbss",        ".sdata",
		                             ".sbss",    ".srodata", ".ldata",       ".lbss",
		                             ".lrodata", ".ltext",   nullptr };

	return find_stem(name, stems);
}

/* Compilers add suffixes to one name and not the other, as for f.cold in .text.unlikely.f. */
bool section_is_named_after(const char *name, const char *symbol)
{
	size_t length = strcspn(symbol, ".@");

	for (const char *dot = name; *dot && (dot = strchr(dot + 1, '.'));)
		if (strncmp(dot + 1, symbol, length) == 0 &&
		    (!dot[length + 1] || dot[length + 1] == '.'))
			return true;
	return false;
}

/* Whether the programmer chose a name such as .rodata.commands, and may count on its order. */
static bool is_chosen(const struct object *object, const struct table_section *section,
                      bool of_others)
{
	const char *name = section->name, *stem = section_stem(name);

	return of_others && stem && strcmp(name, stem) != 0 && !object->in_libc &&
	       !(section->flags & SHF_MERGE) &&
	       !TEXT_IS(name, ".text.unlikely", ".text.startup", ".text.hot", ".text.exit",
	                ".text.unlikely.", ".text.startup.", ".text.hot.", ".data.rel",
	                ".data.rel.local", ".data.rel.ro.local");
}

static enum piece_order order_of(const char *name)
{
	static const char *const others[] = { ".gnu.linkonce", ".eh_frame", ".note",
		                              ".gcc_except_table", nullptr };

	if (TEXT_IS(name, ".text", ".rodata", ".data", ".bss"))
		return ORDER_PLAIN;
	if (strcmp(name, "__libc_IO_vtables") == 0)
		return ORDER_VTABLES;
	return section_stem(name) || find_stem(name, others) || text_after(name, ".ARM.ex")
	               ? ORDER_FREE
	               : ORDER_BY_NAME;
}

static bool has_only_addresses(const struct object *object, const struct table_section *section)
{
	VEC_EACH (reloc, &section->relocs)
		if (!machine_address_width(object->machine, reloc->type))
			return false;
	return true;
}

static enum piece_kind kind_of(const struct object *object, const struct table_section *section,
                               bool chosen)
{
	if (section->flags & SHF_TLS)
		return PIECE_TLS;
	if (section->type && section->type == object->machine->exidx_type)
		return PIECE_EXIDX;
	if (!(section->flags & SHF_WRITE))
		return section->flags & SHF_EXECINSTR ? PIECE_CODE : PIECE_CONSTANT;
	/*
	 * A compiler puts constants with relocations in .data.rel.ro.NAME, and those are final in
	 * an executable with a fixed address. What has any other such name may be a variable, which
	 * is writable until libc protects it; and musl never does.
	 */
	if (section_is(section->name, ".data.rel.ro"))
		return (chosen || strcmp(section->name, ".data.rel.ro") == 0) &&
		                       has_only_addresses(object, section)
		               ? PIECE_RELRO
		               : PIECE_CONSTANT;
	return is_constructor_array(section->name) || order_of(section->name) == ORDER_VTABLES
	               ? PIECE_CONSTANT
	               : PIECE_DATA;
}

struct piece *section_piece(struct model *model, const struct object *object,
                            const struct table_section *section, bool of_others)
{
	bool loaded = section->flags & SHF_ALLOC, chosen = is_chosen(object, section, of_others);

	if (section->flags & SHF_EXCLUDE ||
	    (!loaded && !(text_after(section->name, ".debug_") && section->bytes)))
		return nullptr;
	struct piece *piece = model_piece(
		model, loaded ? kind_of(object, section, chosen) : PIECE_DEBUG, section->name);
	piece->object = object;
	piece->order = !loaded ? ORDER_FREE : chosen ? ORDER_BY_NAME : order_of(section->name);
	/* Assembly may rely on the order of any sections that have one name. */
	bool ordinary = piece->kind == PIECE_CODE || piece->kind == PIECE_CONSTANT ||
	                piece->kind == PIECE_DATA;
	if (piece->order == ORDER_FREE && ordinary && !object->compiled && !object->in_libc &&
	    !(section->flags & SHF_MERGE))
		piece->order = ORDER_PLAIN;
	piece->retained = loaded && (section->flags & SHF_GNU_RETAIN) && !object->in_libc;
	piece->size = section->size;
	piece->align = section->align;
	piece->bytes = section->bytes;
	if (piece_is_writable(piece) && piece->size == 0)
		piece->bytes = nullptr;
	return piece;
}
