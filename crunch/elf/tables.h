/*
 * An ELF object as plain tables with no libelf types: what the load stage reads, and what the emit
 * stage writes. Reading loses what a link has no use for, so it cannot serve to edit an object;
 * draft.h does that.
 */
#pragma once

#include "base/diag.h"
#include "base/vec.h"

#include <elf.h>

/* Section numbers that cannot be real ones, even with extended numbering. */
constexpr uint32_t TABLE_ABSOLUTE = UINT32_MAX;
constexpr uint32_t TABLE_COMMON = UINT32_MAX - 1;

constexpr uint32_t TABLE_CREL = 0x40000014; /* SHT_CREL */

struct table_reloc {
	uint64_t offset;
	int64_t addend; /* 0 where the machine keeps addends in place */
	uint32_t type, symbol;
};

struct table_section {
	const char *name;
	uint32_t type, link, info;
	uint64_t flags, size, align, entry_size;
	const uint8_t *bytes;           /* null for SHT_NOBITS */
	VEC(struct table_reloc) relocs; /* those that patch this section */
};

struct table_symbol {
	const char *name;
	uint64_t value, size;
	uint32_t section;
	uint8_t info, other;
};

struct tables {
	uint16_t type, machine;
	uint8_t word; /* 4 or 8 */
	bool big_endian;
	bool has_rel, has_rela; /* relocations without addends, and with them */
	uint32_t flags;
	VEC(struct table_section) sections; /* entry 0 of both is the null one */
	VEC(struct table_symbol) symbols;   /* of a shared library, the dynamic ones */
};

/*
 * Reads a relocatable object or a shared library, borrowing its bytes. Every index in the result is
 * in range. name is for messages. Null after reporting what is wrong.
 */
[[nodiscard]] struct tables *tables_read(struct region *region, struct diag *diag, const char *name,
                                         void *bytes, size_t size);

/* Writes a relocatable object with few sections. Symbols may come in any order. */
[[nodiscard]] bool tables_write(struct region *region, struct diag *diag,
                                const struct tables *tables, bool rela, const char *path);
