#include "base/file.h"
#include "elf/tables.h"

#include <errno.h>
#include <gelf.h>
#include <string.h>

VEC_NAMED(strings, char);

struct object_writer {
	struct region *region;
	const struct tables *tables;
	Elf *elf;
	struct strings section_names;
	uint32_t *symbol_numbers; /* where each symbol went: locals must come first */
};

static uint32_t add_string(struct region *region, struct strings *strings, const char *text)
{
	size_t size = strlen(text) + 1;

	if (size == 1 && strings->count)
		return 0;
	VEC_RESERVE(region, strings, size);
	memcpy(strings->items + strings->count, text, size);
	strings->count += size;
	return strings->count - size;
}

static Elf_Data *add_section(struct object_writer *writer, const struct table_section *section,
                             Elf_Type type)
{
	Elf_Scn *scn = elf_newscn(writer->elf);
	Elf_Data *data = elf_newdata(scn);
	GElf_Shdr header = {
		.sh_name = add_string(writer->region, &writer->section_names, section->name),
		.sh_type = section->type,
		.sh_flags = section->flags,
		.sh_link = section->link,
		.sh_info = section->info,
		.sh_addralign = section->align,
		.sh_entsize = section->entry_size,
	};

	gelf_update_shdr(scn, &header);
	*data = (Elf_Data){ .d_buf = (void *)section->bytes,
		            .d_type = type,
		            .d_version = EV_CURRENT,
		            .d_size = section->size,
		            .d_align = section->align };
	return data;
}

static Elf_Data *add_table(struct object_writer *writer, struct table_section section,
                           Elf_Type type, size_t count)
{
	section.entry_size = gelf_fsize(writer->elf, type, 1, EV_CURRENT);
	section.size = count * section.entry_size;
	section.bytes = region_alloc(writer->region, section.size, 1);
	section.align = writer->tables->word;
	return add_section(writer, &section, type);
}

static uint32_t number_symbols(struct object_writer *writer)
{
	const struct tables *tables = writer->tables;
	uint32_t next = 0, locals = 0;

	writer->symbol_numbers = REGION_ARRAY(writer->region, uint32_t, tables->symbols.count);
	for (int global = 0; global < 2; global++) {
		locals = next;
		for (size_t i = 0; i < tables->symbols.count; i++)
			if ((ELF64_ST_BIND(tables->symbols.items[i].info) != STB_LOCAL) == global)
				writer->symbol_numbers[i] = next++;
	}
	return locals;
}

/* Adds the symbol table, and its strings as the next section. */
static void add_symbols(struct object_writer *writer)
{
	const struct tables *tables = writer->tables;
	struct strings names = {};
	struct table_section section = { .name = ".symtab",
		                         .type = SHT_SYMTAB,
		                         .link = tables->sections.count + 1,
		                         .info = number_symbols(writer) };
	Elf_Data *data = add_table(writer, section, ELF_T_SYM, tables->symbols.count);
	uint64_t mask = tables->word == 8 ? UINT64_MAX : UINT32_MAX;

	for (size_t i = 0; i < tables->symbols.count; i++) {
		const struct table_symbol *from = &tables->symbols.items[i];
		GElf_Sym symbol = {
			.st_name = add_string(writer->region, &names, from->name),
			.st_info = from->info,
			.st_other = from->other,
			.st_shndx = from->section == TABLE_ABSOLUTE ? SHN_ABS : from->section,
			.st_value = from->value & mask,
			.st_size = from->size & mask,
		};
		gelf_update_sym(data, writer->symbol_numbers[i], &symbol);
	}
	section = (struct table_section){ .name = ".strtab",
		                          .type = SHT_STRTAB,
		                          .size = names.count,
		                          .align = 1,
		                          .bytes = (uint8_t *)names.items };
	add_section(writer, &section, ELF_T_BYTE);
}

static void add_relocs(struct object_writer *writer, size_t index, bool rela)
{
	const struct table_section *target = &writer->tables->sections.items[index];
	struct table_section section = {
		.name = region_printf(writer->region, ".rel%s%s", rela ? "a" : "", target->name),
		.type = rela ? SHT_RELA : SHT_REL,
		.flags = SHF_INFO_LINK,
		.link = writer->tables->sections.count,
		.info = index,
	};
	Elf_Data *data =
		add_table(writer, section, rela ? ELF_T_RELA : ELF_T_REL, target->relocs.count);

	for (size_t i = 0; i < target->relocs.count; i++) {
		const struct table_reloc *reloc = &target->relocs.items[i];
		uint64_t info = GELF_R_INFO(writer->symbol_numbers[reloc->symbol], reloc->type);

		if (rela)
			gelf_update_rela(data, i,
			                 &(GElf_Rela){ reloc->offset, info, reloc->addend });
		else
			gelf_update_rel(data, i, &(GElf_Rel){ reloc->offset, info });
	}
}

static bool write_all(struct object_writer *writer, bool rela)
{
	const struct tables *tables = writer->tables;
	GElf_Ehdr header;

	if (!gelf_newehdr(writer->elf, tables->word == 8 ? ELFCLASS64 : ELFCLASS32) ||
	    !gelf_getehdr(writer->elf, &header))
		return false;
	add_string(writer->region, &writer->section_names, "");
	for (size_t i = 1; i < tables->sections.count; i++)
		add_section(writer, &tables->sections.items[i], ELF_T_BYTE);
	add_symbols(writer);
	header.e_shstrndx = tables->sections.count + 2;
	Elf_Data *names = add_section(
		writer,
		&(struct table_section){ .name = ".shstrtab", .type = SHT_STRTAB, .align = 1 },
		ELF_T_BYTE);
	for (size_t i = 1; i < tables->sections.count; i++)
		if (tables->sections.items[i].relocs.count)
			add_relocs(writer, i, rela);
	names->d_buf = writer->section_names.items;
	names->d_size = writer->section_names.count;

	header.e_ident[EI_DATA] = tables->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
	header.e_type = ET_REL;
	header.e_machine = tables->machine;
	header.e_version = EV_CURRENT;
	header.e_flags = tables->flags;
	return gelf_update_ehdr(writer->elf, &header) && elf_update(writer->elf, ELF_C_WRITE) >= 0;
}

bool tables_write(struct region *region, struct diag *diag, const struct tables *tables, bool rela,
                  const char *path)
{
	struct output output;

	if (!output_open(region, diag, &output, path, 0666))
		return false;
	elf_version(EV_CURRENT);
	struct object_writer writer = { .region = region,
		                        .tables = tables,
		                        .elf = elf_begin(fileno(output.stream), ELF_C_WRITE,
		                                         nullptr) };
	errno = 0;
	bool ok = writer.elf && write_all(&writer, rela);
	if (!ok)
		diag_error(diag, IN_FILE(path), "cannot write: %s",
		           errno ? strerror(errno) : elf_errmsg(-1));
	elf_end(writer.elf);
	if (!ok)
		output_discard(&output);
	return ok && output_commit(diag, &output);
}
