/*
 * A hidden symbol becomes local. That is not enough for a common symbol, which needs space of its
 * own, nor for one in a COMDAT group, which the linker could still discard for another object's.
 */
#include "elf/hide.h"

#include "base/words.h"
#include "elf/draft.h"
#include "elf/machine.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

enum common_kind { COMMON_PLAIN, COMMON_THREAD, COMMON_LARGE, COMMON_KINDS };

struct hider {
	struct draft *draft;
	const struct hide_options *options;
	const char *suffix; /* for renaming; null to make symbols local */
	bool *private;      /* for each section: it must not be merged with another object's */
	size_t common_sections[COMMON_KINDS];
};

static bool is_global_definition(const struct draft_symbol *symbol)
{
	return GELF_ST_BIND(symbol->entry.st_info) != STB_LOCAL &&
	       symbol->entry.st_shndx != SHN_UNDEF;
}

static bool is_hidden(const struct hider *hider, const struct draft_symbol *symbol)
{
	return is_global_definition(symbol) && !map_get(&hider->options->keep, symbol->name);
}

static void set_binding(struct draft_symbol *symbol, int binding)
{
	symbol->entry.st_info = GELF_ST_INFO(binding, GELF_ST_TYPE(symbol->entry.st_info));
}

/* Objects of any machine can be edited. One that we do not know has only the generic features. */
static const struct machine *machine_of(const struct draft *draft)
{
	static const struct machine generic = {};
	const struct machine *machine = machine_find(draft->header.e_machine, 8, false);

	return machine ? machine : &generic;
}

/* COMMON_KINDS if the symbol is not common. */
static enum common_kind common_kind_of(const struct draft *draft, const GElf_Sym *entry)
{
	if (entry->st_shndx == SHN_COMMON)
		return GELF_ST_TYPE(entry->st_info) == STT_TLS ? COMMON_THREAD : COMMON_PLAIN;
	return entry->st_shndx && entry->st_shndx == machine_of(draft)->large_common ? COMMON_LARGE
	                                                                             : COMMON_KINDS;
}

/*
 * The partial links of mold 1.10 mark common symbols as absolute, with the alignment still as the
 * value. Only mold gives the symbol table a section symbol.
 */
static void restore_commons(struct draft *draft)
{
	bool by_mold = false;

	VEC_EACH (symbol, &draft->symbols) {
		GElf_Sym *entry = &symbol->entry;

		by_mold |= symbol->section == draft->symbol_table;
		if (by_mold && entry->st_shndx == SHN_ABS && entry->st_size &&
		    GELF_ST_BIND(entry->st_info) == STB_GLOBAL &&
		    GELF_ST_TYPE(entry->st_info) != STT_FUNC && entry->st_value &&
		    !(entry->st_value & (entry->st_value - 1)))
			entry->st_shndx = SHN_COMMON;
	}
}

static void allocate_common(struct hider *hider, struct draft_symbol *symbol, enum common_kind kind)
{
	static const char *const names[] = { ".bss.common", ".tbss.common", ".lbss.common" };
	const GElf_Xword flags[] = { 0, SHF_TLS, machine_of(hider->draft)->large_section };
	GElf_Sym *entry = &symbol->entry;
	GElf_Xword alignment = 1;

	if (!hider->common_sections[kind])
		hider->common_sections[kind] = draft_add_section(
			hider->draft, names[kind],
			(GElf_Shdr){ .sh_type = SHT_NOBITS,
		                     .sh_flags = SHF_ALLOC | SHF_WRITE | flags[kind] });
	symbol->section = hider->common_sections[kind];
	GElf_Shdr *header = &hider->draft->sections.items[symbol->section].header;

	/* A common symbol's value is its alignment. */
	while (alignment < entry->st_value && alignment <= UINT32_MAX)
		alignment *= 2;
	if (header->sh_addralign < alignment)
		header->sh_addralign = alignment;
	entry->st_value = (header->sh_size + alignment - 1) & -alignment;
	entry->st_info = GELF_ST_INFO(STB_LOCAL, kind == COMMON_THREAD ? STT_TLS : STT_OBJECT);
	header->sh_size = entry->st_value + entry->st_size;
}

/* False if a group names a section that is not there. */
static bool make_groups_private(struct hider *hider)
{
	struct draft *draft = hider->draft;

	VEC_EACH (symbol, &draft->symbols)
		hider->private[symbol->section] |= is_hidden(hider, symbol);
	VEC_EACH (section, &draft->sections) {
		if (section->header.sh_type != SHT_GROUP)
			continue;
		Elf32_Word *words = section->data->d_buf;
		size_t count = section->data->d_size / sizeof(*words);
		bool private = false;

		for (size_t i = 1; i < count; i++) {
			if (words[i] >= draft->sections.count)
				return false;
			private |= hider->private[words[i]];
		}
		for (size_t i = 1; private && i < count; i++)
			hider->private[words[i]] = true;
		if (private)
			words[0] &= ~GRP_COMDAT;
	}
	return true;
}

/* The forerunner of groups: the linker keeps one section of each such name. */
static void rename_linkonce(struct hider *hider)
{
	struct draft *draft = hider->draft;

	VEC_EACH (section, &draft->sections) {
		GElf_Xword flags = section->header.sh_flags;
		bool empty = section->header.sh_type == SHT_NOBITS;
		const char *kind = flags & SHF_EXECINSTR ? ".text"
		                   : flags & SHF_TLS     ? (empty ? ".tbss" : ".tdata")
		                   : flags & SHF_WRITE   ? (empty ? ".bss" : ".data")
		                                         : ".rodata";

		if (hider->private[section - draft->sections.items] &&
		    text_after(section->name, ".gnu.linkonce."))
			section->name = region_printf(draft->region, "%s%s", kind, section->name);
	}
}

static void hide_symbol(struct hider *hider, struct draft_symbol *symbol)
{
	enum common_kind kind = common_kind_of(hider->draft, &symbol->entry);

	if (hider->suffix)
		symbol->name =
			region_printf(hider->draft->region, "%s%s", symbol->name, hider->suffix);
	else if (kind != COMMON_KINDS)
		allocate_common(hider, symbol, kind);
	else
		set_binding(symbol, STB_LOCAL);
}

static bool is_in_group(const struct draft *draft, size_t section)
{
	return draft->sections.items[section].header.sh_flags & SHF_GROUP;
}

static void keep_symbol(struct hider *hider, struct draft_symbol *symbol)
{
	const struct hide_options *options = hider->options;

	/* With its group now private, the same definition in another object must not clash. */
	if (symbol->section && (options->lend || (hider->private[symbol->section] &&
	                                          is_in_group(hider->draft, symbol->section))))
		set_binding(symbol, STB_WEAK);
	if (options->found)
		map_put(hider->draft->region, options->found, symbol->name, "");
}

static bool runs_at_start_or_exit(const struct draft_section *section)
{
	GElf_Word type = section->header.sh_type;

	return type == SHT_INIT_ARRAY || type == SHT_FINI_ARRAY || type == SHT_PREINIT_ARRAY ||
	       text_after(section->name, ".ctors") || text_after(section->name, ".dtors") ||
	       TEXT_IS(section->name, ".init", ".fini");
}

static void drop_constructors(struct draft *draft)
{
	VEC_EACH (section, &draft->sections) {
		const GElf_Shdr *header = &section->header;
		bool relocates = (header->sh_type == SHT_REL || header->sh_type == SHT_RELA) &&
		                 header->sh_info < draft->sections.count;

		if (section->data &&
		    runs_at_start_or_exit(relocates ? &draft->sections.items[header->sh_info]
		                                    : section))
			section->data->d_size = 0;
	}
}

/* From the path and the contents, so that no two objects of a link get the same one. */
static const char *unique_suffix(const struct draft *draft, const char *path)
{
	size_t size;
	const char *bytes = elf_rawfile(draft->elf, &size);

	return region_printf(draft->region, "$$hide$$%016" PRIx64,
	                     XXH3_64bits_withSeed(bytes, size, XXH3_64bits(path, strlen(path))));
}

static bool holds_lto_code(const struct draft *draft)
{
	VEC_EACH (section, &draft->sections)
		if (text_after(section->name, ".gnu.lto_") || TEXT_IS(section->name, ".llvm.lto"))
			return true;
	return false;
}

bool hide_symbols(struct region *region, struct diag *diag, const char *path,
                  const struct hide_options *options)
{
	struct draft *draft = draft_open(region, diag, path);

	if (!draft || !draft->symbols.count)
		return draft != nullptr;
	if (holds_lto_code(draft)) {
		diag_error(diag, IN_FILE(path),
		           "its symbols are in LTO code, where none can be hidden");
		diag_note(diag, "compile it first: cc -r -flinker-output=nolto-rel");
		return false;
	}
	struct hider hider = { draft, options,
		               .private = REGION_ARRAY(region, bool, draft->sections.count) };

	if (options->rename || machine_needs_globals(draft->header.e_machine))
		hider.suffix = unique_suffix(draft, path);
	restore_commons(draft);
	if (!make_groups_private(&hider))
		return diag_error(diag, IN_FILE(path), "a section group is damaged");
	rename_linkonce(&hider);
	VEC_EACH (symbol, &draft->symbols) {
		if (is_hidden(&hider, symbol))
			hide_symbol(&hider, symbol);
		else if (is_global_definition(symbol))
			keep_symbol(&hider, symbol);
	}
	if (!hider.suffix && !draft_sort_symbols(draft))
		return diag_error(diag, IN_FILE(path), "a relocation or group names no symbol");
	if (options->lend)
		drop_constructors(draft);
	return draft_save(draft, diag, path);
}
