#include "link/input/known.h"

#include <inttypes.h>

static bool is_known_type(const struct machine *machine, uint32_t type)
{
	switch (type) {
	case SHT_NULL:
	case SHT_PROGBITS:
	case SHT_NOBITS:
	case SHT_NOTE:
	case SHT_INIT_ARRAY:
	case SHT_FINI_ARRAY:
	case SHT_PREINIT_ARRAY:
	case SHT_SYMTAB:
	case SHT_SYMTAB_SHNDX:
	case SHT_STRTAB:
	case SHT_GROUP:
	case SHT_REL:
	case SHT_RELA:
	case TABLE_CREL:
	/* These only advise a linker, a profiler or a stack tracer. */
	case SHT_GNU_ATTRIBUTES:
	case 0x6ffffff4: /* SHT_GNU_SFRAME */
	case 0x6fff4c03: /* SHT_LLVM_ADDRSIG */
	case 0x6fff4c02: /* SHT_LLVM_CALL_GRAPH_PROFILE, before LLVM 13 */
	case 0x6fff4c09: /* the same, since */
	case 0x6fff4c0a: /* SHT_LLVM_BB_ADDR_MAP */
	case 0x6fff4c0c: /* SHT_LLVM_LTO */
	case 0x6fff4c0d: /* SHT_LLVM_JT_SIZES */
		return true;
	default:
		return type == machine->frames_type || type == machine->exidx_type ||
		       type == machine->attributes_type;
	}
}

static const char *check_section(struct region *region, const struct machine *machine,
                                 const struct table_section *section)
{
	constexpr uint64_t known = SHF_WRITE | SHF_ALLOC | SHF_EXECINSTR | SHF_MERGE | SHF_STRINGS |
	                           SHF_INFO_LINK | SHF_LINK_ORDER | SHF_GROUP | SHF_TLS |
	                           SHF_COMPRESSED | SHF_GNU_RETAIN | SHF_EXCLUDE;
	uint64_t unknown = section->flags & ~(known | machine->large_section);

	if (!is_known_type(machine, section->type))
		return region_printf(region, "section %.200s has the type %#" PRIx32, section->name,
		                     section->type);
	if (unknown)
		return region_printf(region, "section %.200s has the flags %#" PRIx64,
		                     section->name, unknown);
	VEC_EACH (reloc, &section->relocs) {
		if (!machine_understands(machine, reloc->type))
			return region_printf(region,
			                     "section %.200s has a relocation of type %" PRIu32,
			                     section->name, reloc->type);
		/* The entry copies a program's thread-local data from elsewhere. */
		if (section->flags & SHF_TLS && !machine_address_width(machine, reloc->type))
			return region_printf(region,
			                     "thread-local section %.200s has a relocation that is "
			                     "no plain address",
			                     section->name);
	}
	return nullptr;
}

const char *known_check(struct region *region, const struct machine *machine,
                        const struct tables *tables)
{
	if (machine->rela ? tables->has_rel : tables->has_rela)
		return region_printf(region, "its relocations are %s addends, unlike others on %s",
		                     machine->rela ? "without" : "with", machine->name);
	VEC_EACH (section, &tables->sections) {
		const char *problem = check_section(region, machine, section);

		if (problem)
			return problem;
	}
	VEC_EACH (symbol, &tables->symbols) {
		unsigned type = ELF64_ST_TYPE(symbol->info), binding = ELF64_ST_BIND(symbol->info);

		if ((type > STT_TLS && type != STT_GNU_IFUNC) ||
		    (binding > STB_WEAK && binding != STB_GNU_UNIQUE))
			return region_printf(region,
			                     "symbol '%.200s' has the type %u and the binding %u",
			                     symbol->name, type, binding);
	}
	return nullptr;
}
