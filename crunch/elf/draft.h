/*
 * A relocatable object opened for editing in place, as crunchide does. It keeps libelf's own
 * headers and data, so that whatever is not edited is written back as it was, for any machine.
 * Sections keep their numbers; new ones go last. Objects to be linked are read as tables.h has it.
 */
#pragma once

#include "base/diag.h"
#include "base/vec.h"

#include <gelf.h>

struct draft_section {
	GElf_Shdr header;
	const char *name;
	/* In host order for the tables that refer to symbols, else the file's bytes. */
	Elf_Data *data;
};

struct draft_symbol {
	GElf_Sym entry;
	const char *name;
	size_t section; /* 0 if st_shndx is a special value */
};

struct draft {
	struct region *region;
	Elf *elf;
	GElf_Ehdr header;
	VEC(struct draft_section) sections;
	VEC(struct draft_symbol) symbols;
	size_t section_names, symbol_table; /* section numbers; the second is 0 if there is none */
	size_t index_table;                 /* the same, for SHT_SYMTAB_SHNDX */
};

/* Checks every index that the rest relies on. Null after reporting. */
[[nodiscard]] struct draft *draft_open(struct region *region, struct diag *diag, const char *path);
/* Returns the new section's number. Pointers to sections are stale afterwards. */
size_t draft_add_section(struct draft *draft, const char *name, GElf_Shdr header);
/* Puts the local symbols first and renumbers every use. False if a use is out of range. */
[[nodiscard]] bool draft_sort_symbols(struct draft *draft);
/* Replaces the file atomically, keeping its mode. Changed names are added to the string tables. */
[[nodiscard]] bool draft_save(struct draft *draft, struct diag *diag, const char *path);
