#include "base/file.h"
#include "base/words.h"
#include "elf/draft.h"

#include <ar.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

static void close_elf(void *elf)
{
	elf_end(elf);
}

static bool is_edited(const GElf_Shdr *header)
{
	return header->sh_type == SHT_SYMTAB || header->sh_type == SHT_SYMTAB_SHNDX ||
	       header->sh_type == SHT_REL || header->sh_type == SHT_RELA ||
	       header->sh_type == SHT_GROUP;
}

static const char *read_sections(struct draft *draft)
{
	size_t count;

	if (elf_getshdrnum(draft->elf, &count) != 0 || count == 0 ||
	    elf_getshdrstrndx(draft->elf, &draft->section_names) != 0)
		return "the object is truncated";
	VEC_PUSH(draft->region, &draft->sections, (struct draft_section){ .name = "" });
	for (size_t i = 1; i < count; i++) {
		Elf_Scn *source = elf_getscn(draft->elf, i);
		struct draft_section section = {};
		const GElf_Shdr *header = gelf_getshdr(source, &section.header);

		if (!header)
			return "a section header is damaged";
		section.name = elf_strptr(draft->elf, draft->section_names, header->sh_name);
		section.data = is_edited(header) ? elf_getdata(source, nullptr)
		                                 : elf_rawdata(source, nullptr);
		if (!section.name || !section.data || header->sh_link >= count ||
		    (header->sh_addralign & (header->sh_addralign - 1)) ||
		    (header->sh_flags & SHF_COMPRESSED &&
		     (is_edited(header) || header->sh_type == SHT_STRTAB)))
			return "a section is damaged or truncated";
		if (header->sh_type == SHT_SYMTAB && draft->symbol_table)
			return "it has two symbol tables";
		if (header->sh_type == SHT_SYMTAB)
			draft->symbol_table = i;
		if (header->sh_type == SHT_SYMTAB_SHNDX)
			draft->index_table = i;
		VEC_PUSH(draft->region, &draft->sections, section);
	}
	return nullptr;
}

static const char *read_symbols(struct draft *draft)
{
	const struct draft_section *table = &draft->sections.items[draft->symbol_table];
	Elf_Data *indexes = draft->sections.items[draft->index_table].data;
	size_t count = table->data->d_size / gelf_fsize(draft->elf, ELF_T_SYM, 1, EV_CURRENT);

	for (size_t i = 0; i < count; i++) {
		struct draft_symbol symbol = {};
		Elf32_Word extended = 0;

		if (!gelf_getsymshndx(table->data, indexes, (int)i, &symbol.entry, &extended))
			return "the symbol table is damaged";
		symbol.name = elf_strptr(draft->elf, table->header.sh_link, symbol.entry.st_name);
		if (symbol.entry.st_shndx == SHN_XINDEX)
			symbol.section = extended;
		else if (symbol.entry.st_shndx < SHN_LORESERVE)
			symbol.section = symbol.entry.st_shndx;
		if (!symbol.name || symbol.section >= draft->sections.count)
			return "a symbol is damaged";
		VEC_PUSH(draft->region, &draft->symbols, symbol);
	}
	return nullptr;
}

static const char *read_draft(struct draft *draft, char *bytes, size_t size)
{
	if (text_after(bytes, ARMAG) || text_after(bytes, "!<thin>\n"))
		return "it is an archive; join its members with ld -r first";
	if (text_after(bytes, "BC\xc0\xde"))
		return "it is LLVM bitcode; compile it without -flto";
	if (!text_after(bytes, ELFMAG))
		return size ? "it is not an ELF object" : "the file is empty";
	elf_version(EV_CURRENT);
	draft->elf = elf_memory(bytes, size);
	if (draft->elf)
		region_defer(draft->region, close_elf, draft->elf);
	if (!draft->elf || !gelf_getehdr(draft->elf, &draft->header))
		return "the object is truncated";
	if (draft->header.e_type != ET_REL)
		return "it is an executable or a shared library, not a relocatable object";
	const char *fault = read_sections(draft);
	return fault || !draft->symbol_table ? fault : read_symbols(draft);
}

struct draft *draft_open(struct region *region, struct diag *diag, const char *path)
{
	struct draft *draft = REGION_NEW(region, struct draft);
	size_t size;

	if (!file_is_regular(path) && access(path, F_OK) == 0) {
		diag_error(diag, IN_FILE(path), "it is not a regular file");
		return nullptr;
	}
	char *bytes = file_read(region, path, SIZE_MAX, &size);
	if (!bytes) {
		diag_error(diag, IN_FILE(path), "cannot read: %m");
		return nullptr;
	}
	draft->region = region;
	const char *fault = read_draft(draft, bytes, size);
	if (fault)
		diag_error(diag, IN_FILE(path), "%s", fault);
	return fault ? nullptr : draft;
}
