#include "elf/tables.h"

#include <gelf.h>
#include <string.h>
#include <zstd.h>

struct object_reader {
	struct region *region;
	Elf *elf;
	struct tables *tables;
	const char *problem;
};

static bool fail(struct object_reader *reader, const char *problem)
{
	reader->problem = problem ? problem : elf_errmsg(-1);
	return false;
}

static Elf_Data *section_data(struct object_reader *reader, size_t index)
{
	return elf_getdata(elf_getscn(reader->elf, index), nullptr);
}

/* libelf 0.188 knows zlib only. */
static bool inflate(struct object_reader *reader, Elf_Scn *scn, struct table_section *section)
{
	enum { COMPRESS_ZSTD = 2, MAX_RATIO = 40000 };
	size_t header_size = gelf_fsize(reader->elf, ELF_T_CHDR, 1, EV_CURRENT);
	const Elf_Data *raw = elf_rawdata(scn, nullptr), *plain;
	GElf_Chdr header;

	if (section->flags & SHF_ALLOC)
		return fail(reader, "a loaded section is compressed");
	if (!raw || !gelf_getchdr(scn, &header) || header.ch_size / MAX_RATIO > section->size ||
	    header.ch_size > INT32_MAX)
		return fail(reader, "a compressed section is damaged");
	void *bytes = region_alloc(reader->region, header.ch_size + 1, 1);
	section->bytes = bytes;
	section->size = header.ch_size;
	if (header.ch_type == COMPRESS_ZSTD)
		return ZSTD_decompress(bytes, header.ch_size,
		                       (const char *)raw->d_buf + header_size,
		                       raw->d_size - header_size) == header.ch_size ||
		       fail(reader, "a compressed section is damaged");
	if (elf_compress(scn, 0, 0) < 0 || !(plain = elf_getdata(scn, nullptr)) ||
	    plain->d_size != header.ch_size)
		return fail(reader, "a section is compressed in an unknown way, or damaged");
	if (header.ch_size)
		memcpy(bytes, plain->d_buf, header.ch_size);
	return true;
}

static bool read_contents(struct object_reader *reader, Elf_Scn *scn, struct table_section *section)
{
	if (section->type == SHT_NOBITS || section->type == SHT_NULL)
		return true;
	if (section->flags & SHF_COMPRESSED)
		return inflate(reader, scn, section);
	Elf_Data *data = elf_rawdata(scn, nullptr);
	if (!data && section->size)
		return fail(reader, "a section runs past the end of the file");
	section->size = data ? data->d_size : 0;
	section->bytes = section->size ? data->d_buf : (const uint8_t *)"";
	return true;
}

/* A copy of a string table, which then surely ends with a NUL. */
static const char *read_strings(struct object_reader *reader, size_t index, size_t *size)
{
	Elf_Data *data = elf_rawdata(elf_getscn(reader->elf, index), nullptr);

	*size = data && data->d_buf ? data->d_size : 0;
	return region_copy(reader->region, data ? data->d_buf : nullptr, *size);
}

static bool read_sections(struct object_reader *reader)
{
	size_t count, names_index, names_size;

	if (elf_getshdrnum(reader->elf, &count) || count == 0 ||
	    elf_getshdrstrndx(reader->elf, &names_index))
		return fail(reader, "it is truncated: its section table is missing");
	const char *names = read_strings(reader, names_index, &names_size);
	VEC_RESERVE(reader->region, &reader->tables->sections, count);
	VEC_PUSH(reader->region, &reader->tables->sections, (struct table_section){ .name = "" });
	for (size_t i = 1; i < count; i++) {
		Elf_Scn *scn = elf_getscn(reader->elf, i);
		GElf_Shdr header;

		if (!gelf_getshdr(scn, &header))
			return fail(reader, nullptr);
		if (header.sh_name > names_size || header.sh_link >= count ||
		    (header.sh_addralign & (header.sh_addralign - 1)))
			return fail(reader, "a section has a bad name, link or alignment");
		struct table_section section = { .name = names + header.sh_name,
			                         .type = header.sh_type,
			                         .link = header.sh_link,
			                         .info = header.sh_info,
			                         .flags = header.sh_flags,
			                         .size = header.sh_size,
			                         .align = header.sh_addralign ? header.sh_addralign
			                                                      : 1,
			                         .entry_size = header.sh_entsize };
		if (!read_contents(reader, scn, &section))
			return false;
		VEC_PUSH(reader->region, &reader->tables->sections, section);
	}
	return true;
}

static size_t find_section(const struct tables *tables, uint32_t type)
{
	for (size_t i = 1; i < tables->sections.count; i++)
		if (tables->sections.items[i].type == type)
			return i;
	return 0;
}

static bool read_symbols(struct object_reader *reader)
{
	struct tables *tables = reader->tables;
	size_t index = find_section(tables, tables->type == ET_DYN ? SHT_DYNSYM : SHT_SYMTAB);
	size_t extension = find_section(tables, SHT_SYMTAB_SHNDX), names_size;

	VEC_PUSH(reader->region, &tables->symbols, (struct table_symbol){ .name = "" });
	if (!index)
		return true;
	Elf_Data *data = section_data(reader, index);
	Elf_Data *indices = extension ? section_data(reader, extension) : nullptr;
	if (!data)
		return fail(reader, nullptr);
	const char *names = read_strings(reader, tables->sections.items[index].link, &names_size);
	size_t count = data->d_size / gelf_fsize(reader->elf, ELF_T_SYM, 1, EV_CURRENT);
	VEC_RESERVE(reader->region, &tables->symbols, count);
	for (size_t i = 1; i < count; i++) {
		GElf_Sym symbol;
		uint32_t section = 0;

		if (!gelf_getsymshndx(data, indices, i, &symbol, &section))
			return fail(reader, nullptr);
		if (symbol.st_shndx != SHN_XINDEX)
			section = symbol.st_shndx;
		if (symbol.st_shndx == SHN_ABS)
			section = TABLE_ABSOLUTE;
		else if (symbol.st_shndx == SHN_COMMON || symbol.st_shndx == SHN_LOPROC + 2)
			section = TABLE_COMMON; /* the second is x86-64's large common */
		else if (section >= tables->sections.count ||
		         (symbol.st_shndx >= SHN_LORESERVE && symbol.st_shndx != SHN_XINDEX))
			return fail(reader, "a symbol is in a section that does not exist");
		if (symbol.st_name > names_size)
			return fail(reader, "a symbol's name is outside the string table");
		VEC_PUSH(reader->region, &tables->symbols,
		         (struct table_symbol){ names + symbol.st_name, symbol.st_value,
		                                symbol.st_size, section, symbol.st_info,
		                                symbol.st_other });
	}
	return true;
}

static bool add_reloc(struct object_reader *reader, struct table_section *target,
                      struct table_reloc reloc)
{
	if (reloc.symbol >= reader->tables->symbols.count || reloc.offset > target->size)
		return fail(reader, "a relocation has a bad symbol or offset");
	VEC_PUSH(reader->region, &target->relocs, reloc);
	return true;
}

/* A LEB128 number. Reading past the end leaves *at beyond it. */
static uint64_t next_number(const struct table_section *table, uint64_t *at, bool is_signed)
{
	uint64_t value = 0;

	for (unsigned shift = 0; (*at)++ < table->size; shift += 7) {
		uint8_t byte = table->bytes[*at - 1];

		value |= shift < 64 ? (uint64_t)(byte & 0x7f) << shift : 0;
		if (byte < 0x80)
			return is_signed && byte & 0x40 && shift < 57
			               ? value | UINT64_MAX << (shift + 7)
			               : value;
	}
	return value;
}

/*
 * LLVM's compact form. Each entry is its distance from the last, whose low bits say which of
 * symbol, type and addend differ from the last's, and then those differences.
 */
static bool read_compact_relocs(struct object_reader *reader, const struct table_section *table,
                                struct table_section *target)
{
	uint64_t at = 0, header = next_number(table, &at, false), offset = 0, addend = 0;
	bool rela = header & 4;
	struct table_reloc reloc = {};

	*(rela ? &reader->tables->has_rela : &reader->tables->has_rel) = true;
	for (uint64_t left = header >> 3; left && at <= table->size; left--) {
		uint8_t first = at < table->size ? table->bytes[at] : 0;

		offset += (first & 0x7f) >> (2 + rela);
		at++;
		if (first & 0x80)
			offset += next_number(table, &at, false) << (5 - rela);
		reloc.symbol += first & 1 ? next_number(table, &at, true) : 0;
		reloc.type += first & 2 ? next_number(table, &at, true) : 0;
		addend += rela && first & 4 ? next_number(table, &at, true) : 0;
		reloc.offset = offset << (header & 3);
		reloc.addend = addend;
		if (!add_reloc(reader, target, reloc))
			return false;
	}
	return at <= table->size || fail(reader, "a relocation table is damaged");
}

static bool read_relocs(struct object_reader *reader, size_t index)
{
	struct tables *tables = reader->tables;
	const struct table_section *table = &tables->sections.items[index];
	bool rela = table->type == SHT_RELA;
	Elf_Data *data = section_data(reader, index);

	if (!data || table->info >= tables->sections.count)
		return fail(reader, "a relocation table is damaged");
	struct table_section *target = &tables->sections.items[table->info];
	if (!target->bytes)
		return table->size == 0 ||
		       fail(reader, "a section with no contents has relocations");
	if (table->type == TABLE_CREL)
		return read_compact_relocs(reader, table, target);
	size_t count = data->d_size /
	               gelf_fsize(reader->elf, rela ? ELF_T_RELA : ELF_T_REL, 1, EV_CURRENT);
	*(rela ? &tables->has_rela : &tables->has_rel) = true;
	VEC_RESERVE(reader->region, &target->relocs, count);
	for (size_t i = 0; i < count; i++) {
		GElf_Rela entry = {};
		GElf_Rel plain;

		if (rela ? !gelf_getrela(data, i, &entry) : !gelf_getrel(data, i, &plain))
			return fail(reader, nullptr);
		if (!rela)
			entry = (GElf_Rela){ plain.r_offset, plain.r_info, 0 };
		if (!add_reloc(reader, target,
		               (struct table_reloc){ entry.r_offset, entry.r_addend,
		                                     GELF_R_TYPE(entry.r_info),
		                                     GELF_R_SYM(entry.r_info) }))
			return false;
	}
	return true;
}

static bool read_all(struct object_reader *reader)
{
	struct tables *tables = reader->tables;
	GElf_Ehdr header;

	if (!reader->elf || !gelf_getehdr(reader->elf, &header))
		return fail(reader, "its ELF header is truncated or damaged");
	tables->type = header.e_type;
	tables->machine = header.e_machine;
	tables->flags = header.e_flags;
	tables->word = header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	tables->big_endian = header.e_ident[EI_DATA] == ELFDATA2MSB;
	if (header.e_type != ET_REL && header.e_type != ET_DYN)
		return fail(reader, "it is an executable, not an object");
	if (!read_sections(reader) || !read_symbols(reader))
		return false;
	for (size_t i = 1; header.e_type == ET_REL && i < tables->sections.count; i++) {
		uint32_t type = tables->sections.items[i].type;

		if ((type == SHT_REL || type == SHT_RELA || type == TABLE_CREL) &&
		    !read_relocs(reader, i))
			return false;
	}
	return true;
}

struct tables *tables_read(struct region *region, struct diag *diag, const char *name, void *bytes,
                           size_t size)
{
	elf_version(EV_CURRENT);
	/* libelf reads headers in place, and archive members are aligned to two bytes only. */
	if ((uintptr_t)bytes % 8)
		bytes = region_copy(region, bytes, size);
	struct object_reader reader = { region, elf_memory(bytes, size),
		                        REGION_NEW(region, struct tables), nullptr };
	bool ok = read_all(&reader);

	if (!ok)
		diag_error(diag, IN_FILE(name), "cannot use this file: %s", reader.problem);
	elf_end(reader.elf);
	return ok ? reader.tables : nullptr;
}
