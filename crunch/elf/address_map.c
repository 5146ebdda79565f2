#include "elf/address_map.h"

#include "base/words.h"

#include <gelf.h>
#include <string.h>

enum { MOST_NAMES = 3 };

static int by_address(const void *a, const void *b)
{
	const struct mapped_symbol *one = a, *other = b;

	return one->address != other->address ? ORDER(one->address, other->address)
	                                      : strcmp(other->name, one->name);
}

static void read_symbols(struct arena *arena, Elf *elf, Elf_Scn *section, struct address_map *map)
{
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
		return;
	Elf_Data *data = elf_getdata(section, nullptr);
	for (int i = 1; gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
		int type = GELF_ST_TYPE(symbol.st_info);

		if (name && *name && *name != '$' && symbol.st_shndx != SHN_UNDEF &&
		    type != STT_FILE && type != STT_TLS)
			VEC_PUSH(arena, &map->symbols,
			         (struct mapped_symbol){ arena_strdup(arena, name), symbol.st_value,
			                                 symbol.st_size });
	}
}

struct address_map *address_map_read(struct arena *arena, struct diag *diag, const char *path)
{
	struct arena *scratch = arena_new();
	const char *problem = "its header is damaged";
	struct executable *executable = executable_open(scratch, path, &problem);
	struct address_map *map = nullptr;
	GElf_Ehdr header;
	GElf_Phdr segment;

	if (executable && gelf_getehdr(executable->elf, &header)) {
		map = ARENA_NEW(arena, struct address_map);
		map->entry = header.e_entry;
		map->file_size = executable->size;
		map->dynamic = executable->interpreter != nullptr;
		for (int i = 0; i < header.e_phnum; i++)
			if (gelf_getphdr(executable->elf, i, &segment) && segment.p_type == PT_LOAD)
				VEC_PUSH(arena, &map->segments,
				         (struct mapped_segment){ segment.p_vaddr, segment.p_offset,
				                                  segment.p_filesz, segment.p_memsz,
				                                  segment.p_flags & PF_W });
		for (Elf_Scn *section = nullptr; (section = elf_nextscn(executable->elf, section));)
			read_symbols(arena, executable->elf, section, map);
		VEC_SORT(&map->symbols, by_address);
	} else {
		diag_error(diag, IN_FILE(path), "cannot read the executable: %s", problem);
	}
	arena_free(scratch);
	return map;
}

const char *address_map_name(struct arena *arena, const struct address_map *map, uint64_t address)
{
	const char *nearest = nullptr;
	struct words names = {};
	bool inside = false;

	VEC_EACH (segment, &map->segments)
		inside |= address - segment->address < segment->memory_size;
	for (size_t i = inside ? map->symbols.count : 0; i-- > 0 && names.count <= MOST_NAMES;) {
		const struct mapped_symbol *symbol = &map->symbols.items[i];

		if (symbol->address > address)
			continue;
		nearest = nearest ? nearest : symbol->name;
		if ((address - symbol->address < symbol->size || address == symbol->address) &&
		    !words_contain(&names, symbol->name))
			words_add(arena, &names, names.count < MOST_NAMES ? symbol->name : "...");
	}
	if (names.count)
		return words_join(arena, &names, "|");
	return nearest ? arena_printf(arena, "after %s", nearest) : nullptr;
}
