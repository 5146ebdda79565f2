#include "base/file.h"
#include "elf/draft.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LLVM_ADDRSIG = 0x6fff4c03, MAX_FILE_ALIGNMENT = 64 };

size_t draft_add_section(struct draft *draft, const char *name, GElf_Shdr header)
{
	Elf_Data *data = REGION_NEW(draft->region, Elf_Data);

	VEC_PUSH(draft->region, &draft->sections, (struct draft_section){ header, name, data });
	return draft->sections.count - 1;
}

static bool renumber(GElf_Xword *info, const size_t *moved_to, size_t count)
{
	if (GELF_R_SYM(*info) >= count)
		return false;
	*info = GELF_R_INFO(moved_to[GELF_R_SYM(*info)], GELF_R_TYPE(*info));
	return true;
}

static bool renumber_uses(struct draft_section *section, const size_t *moved_to, size_t count)
{
	GElf_Shdr *header = &section->header;
	GElf_Rela rela;
	GElf_Rel rel;

	switch (header->sh_type) {
	case SHT_RELA:
		for (int i = 0; gelf_getrela(section->data, i, &rela); i++)
			if (!renumber(&rela.r_info, moved_to, count) ||
			    !gelf_update_rela(section->data, i, &rela))
				return false;
		return true;
	case SHT_REL:
		for (int i = 0; gelf_getrel(section->data, i, &rel); i++)
			if (!renumber(&rel.r_info, moved_to, count) ||
			    !gelf_update_rel(section->data, i, &rel))
				return false;
		return true;
	case SHT_GROUP:
		if (header->sh_info >= count)
			return false;
		header->sh_info = moved_to[header->sh_info];
		return true;
	case LLVM_ADDRSIG:
		/* This is how linkers are told that the table's numbers no longer hold. */
		header->sh_link = 0;
		return true;
	default:
		return true;
	}
}

bool draft_sort_symbols(struct draft *draft)
{
	size_t count = draft->symbols.count, placed = 0;
	size_t *moved_to = REGION_ARRAY(draft->region, size_t, count);
	struct draft_symbol *sorted = REGION_ARRAY(draft->region, struct draft_symbol, count);

	for (int local = 1; local >= 0; local--) {
		draft->sections.items[draft->symbol_table].header.sh_info = placed;
		for (size_t i = 0; i < count; i++) {
			const struct draft_symbol *symbol = &draft->symbols.items[i];

			if ((GELF_ST_BIND(symbol->entry.st_info) == STB_LOCAL) == local)
				sorted[moved_to[i] = placed++] = *symbol;
		}
	}
	draft->symbols.items = sorted;
	VEC_EACH (section, &draft->sections)
		if (section->header.sh_link == draft->symbol_table &&
		    !renumber_uses(section, moved_to, count))
			return false;
	return true;
}

/* A string table that keeps its old offsets and grows at the end. */
typedef VEC(char) strings;

static void append(struct region *region, strings *table, const void *bytes, size_t size)
{
	VEC_RESERVE(region, table, size);
	if (size)
		memcpy(table->items + table->count, bytes, size);
	table->count += size;
}

static void place_name(struct region *region, strings *table, const char *name, GElf_Word *offset)
{
	if (*offset < table->count && strcmp(table->items + *offset, name) == 0)
		return;
	*offset = table->count;
	append(region, table, name, strlen(name) + 1);
}

static void place_names(struct draft *draft, bool of_symbols)
{
	struct draft_section *sections = draft->sections.items;
	struct draft_section *holder =
		&sections[of_symbols ? sections[draft->symbol_table].header.sh_link
	                             : draft->section_names];
	strings table = {};

	append(draft->region, &table, holder->data->d_buf, holder->data->d_size);
	if (of_symbols)
		VEC_EACH (symbol, &draft->symbols)
			place_name(draft->region, &table, symbol->name, &symbol->entry.st_name);
	else
		VEC_EACH (section, &draft->sections)
			place_name(draft->region, &table, section->name, &section->header.sh_name);
	holder->data = REGION_NEW(draft->region, Elf_Data);
	*holder->data = (Elf_Data){ .d_buf = table.items, .d_size = table.count };
}

static bool store_symbols(struct draft *draft)
{
	Elf32_Word *indexes = REGION_ARRAY(draft->region, Elf32_Word, draft->symbols.count);

	place_names(draft, true);
	for (size_t i = 0; i < draft->symbols.count; i++) {
		struct draft_symbol *symbol = &draft->symbols.items[i];

		if (symbol->section >= SHN_LORESERVE)
			indexes[i] = symbol->section;
		if (symbol->section)
			symbol->entry.st_shndx = indexes[i] ? SHN_XINDEX : symbol->section;
		if (indexes[i] && !draft->index_table)
			draft->index_table =
				draft_add_section(draft, ".symtab_shndx",
			                          (GElf_Shdr){ .sh_type = SHT_SYMTAB_SHNDX,
			                                       .sh_link = draft->symbol_table,
			                                       .sh_addralign = sizeof(*indexes),
			                                       .sh_entsize = sizeof(*indexes) });
		if (!gelf_update_sym(draft->sections.items[draft->symbol_table].data, (int)i,
		                     &symbol->entry))
			return false;
	}
	if (draft->index_table) {
		Elf_Data data = { .d_buf = indexes,
			          .d_type = ELF_T_WORD,
			          .d_size = draft->symbols.count * sizeof(*indexes) };

		draft->sections.items[draft->index_table].data =
			region_copy(draft->region, &data, sizeof(data));
	}
	return true;
}

static size_t align_offset(size_t offset, size_t alignment)
{
	alignment = !alignment                       ? 1
	            : alignment < MAX_FILE_ALIGNMENT ? alignment
	                                             : MAX_FILE_ALIGNMENT;
	return (offset + alignment - 1) / alignment * alignment;
}

/* We choose the offsets, so that libelf leaves each header as it is. */
static bool write_section(Elf *elf, const struct draft_section *section, size_t *offset)
{
	Elf_Scn *target = elf_newscn(elf);
	GElf_Shdr header = section->header;

	header.sh_offset = *offset = align_offset(*offset, header.sh_addralign);
	if (target && header.sh_type != SHT_NOBITS) {
		Elf_Data *data = elf_newdata(target);

		if (!data)
			return false;
		*data = (Elf_Data){ .d_buf = section->data->d_buf,
			            .d_type = section->data->d_type,
			            .d_version = EV_CURRENT,
			            .d_size = section->data->d_size,
			            .d_align = 1 };
		header.sh_size = data->d_size;
		*offset += data->d_size;
	}
	return target && gelf_update_shdr(target, &header);
}

static bool write_elf(const struct draft *draft, Elf *elf)
{
	GElf_Ehdr header = draft->header;
	bool far_names = draft->section_names >= SHN_LORESERVE;
	GElf_Shdr first = { .sh_link = far_names ? draft->section_names : 0 };
	size_t offset = gelf_fsize(draft->elf, ELF_T_EHDR, 1, EV_CURRENT);

	if (!gelf_newehdr(elf, gelf_getclass(draft->elf)))
		return false;
	for (size_t i = 1; i < draft->sections.count; i++)
		if (!write_section(elf, &draft->sections.items[i], &offset))
			return false;
	header.e_shoff = align_offset(offset, sizeof(Elf64_Off));
	header.e_phoff = header.e_phnum = 0;
	header.e_shstrndx = far_names ? SHN_XINDEX : draft->section_names;
	elf_flagelf(elf, ELF_C_SET, ELF_F_LAYOUT | ELF_F_PERMISSIVE);
	return gelf_update_ehdr(elf, &header) && gelf_update_shdr(elf_getscn(elf, 0), &first) &&
	       elf_update(elf, ELF_C_WRITE) >= 0;
}

bool draft_save(struct draft *draft, struct diag *diag, const char *path)
{
	struct output output;
	struct stat status;
	const char *real = path_real(draft->region, path);

	if (stat(real, &status) != 0)
		return diag_error(diag, IN_FILE(path), "cannot write: %m");
	if (draft->symbols.count && !store_symbols(draft))
		return diag_error(diag, IN_FILE(path), "cannot store a symbol: %s", elf_errmsg(-1));
	place_names(draft, false);
	if (!output_open(draft->region, diag, &output, real, status.st_mode))
		return false;
	int fd = fileno(output.stream);
	/* Only root may give a file away; anyone else now owns it. */
	bool same_owner = fchown(fd, status.st_uid, status.st_gid) == 0;
	fchmod(fd, status.st_mode & (same_owner ? ALLPERMS : ACCESSPERMS));

	Elf *elf = elf_begin(fd, ELF_C_WRITE, nullptr);
	errno = 0;
	bool written = elf && write_elf(draft, elf);
	if (!written)
		diag_error(diag, IN_FILE(path), "cannot write: %s",
		           errno ? strerror(errno) : elf_errmsg(-1));
	elf_end(elf);
	if (!written)
		output_discard(&output);
	return written && output_commit(diag, &output);
}
