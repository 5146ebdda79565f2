#include "load/section.h"

#include <string.h>

bool section_is(const char *name, const char *stem)
{
	const char *rest = text_after(name, stem);

	return rest && (!*rest || *rest == '.');
}

static bool is_any(const char *name, const char *const *stems)
{
	for (; *stems; stems++)
		if (section_is(name, *stems))
			return true;
	return false;
}

static bool is_constructor_array(const char *name)
{
	static const char *const stems[] = { ".preinit_array", ".init_array", ".fini_array",
		                             ".ctors",         ".dtors",      nullptr };

	return is_any(name, stems);
}

static enum piece_order order_of(const char *name)
{
	static const char *const standard[] = {
		".text",         ".rodata",   ".data",  ".bss",
		".tdata",        ".tbss",     ".sdata", ".sbss",
		".srodata",      ".ldata",    ".lbss",  ".lrodata",
		".gnu.linkonce", ".eh_frame", ".note",  ".gcc_except_table",
		nullptr
	};

	if (TEXT_IS(name, ".text", ".rodata", ".data", ".bss"))
		return ORDER_PLAIN;
	if (strcmp(name, "__libc_IO_vtables") == 0)
		return ORDER_VTABLES;
	return is_any(name, standard) || text_after(name, ".ARM.ex") ? ORDER_FREE : ORDER_BY_NAME;
}

static enum piece_kind kind_of(const struct object *object, const struct table_section *section)
{
	if (section->flags & SHF_TLS)
		return PIECE_TLS;
	if (object->machine->number == EM_ARM && section->type == SHT_ARM_EXIDX)
		return PIECE_EXIDX;
	if (!(section->flags & SHF_WRITE))
		return section->flags & SHF_EXECINSTR ? PIECE_CODE : PIECE_CONSTANT;
	/*
	 * A compiler puts constants with relocations in .data.rel.ro, and those are final in an
	 * executable with a fixed address. libc also puts variables there that it sets at start-up.
	 */
	if (strcmp(section->name, ".data.rel.ro") == 0 &&
	    (object->in_libc || section->relocs.count == 0))
		return PIECE_RELRO;
	if (section_is(section->name, ".data.rel.ro") || is_constructor_array(section->name) ||
	    order_of(section->name) == ORDER_VTABLES)
		return PIECE_CONSTANT;
	return PIECE_DATA;
}

struct piece *section_piece(struct model *model, const struct object *object,
                            const struct table_section *section)
{
	bool loaded = section->flags & SHF_ALLOC;

	if (section->flags & SHF_EXCLUDE ||
	    (!loaded && !(text_after(section->name, ".debug_") && section->bytes)))
		return nullptr;
	struct piece *piece =
		model_piece(model, loaded ? kind_of(object, section) : PIECE_DEBUG, section->name);
	piece->object = object;
	piece->order = loaded && piece->kind != PIECE_TLS ? order_of(section->name) : ORDER_FREE;
	/* Assembly may rely on the order of any sections that have one name. */
	if (piece->order == ORDER_FREE && piece->kind <= PIECE_DATA && !object->compiled &&
	    !object->in_libc && !(section->flags & SHF_MERGE))
		piece->order = ORDER_PLAIN;
	piece->retained = loaded && (section->flags & SHF_GNU_RETAIN) && !object->in_libc;
	piece->size = section->size;
	piece->align = section->align;
	piece->bytes = section->bytes;
	if (piece_is_writable(piece) && piece->size == 0)
		piece->bytes = nullptr;
	return piece;
}
