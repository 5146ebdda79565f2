#include "elf/segments.h"

#include <gelf.h>

struct segments executable_segments(struct arena *arena, const struct executable *executable)
{
	struct segments segments = {};
	GElf_Phdr header;

	while (gelf_getphdr(executable->elf, segments.count, &header))
		VEC_PUSH(arena, &segments, header);
	return segments;
}

struct section_sizes executable_sections(struct arena *arena, const struct executable *executable)
{
	struct section_sizes sections = {};
	size_t names = 0;

	elf_getshdrstrndx(executable->elf, &names);
	for (Elf_Scn *scn = nullptr; (scn = elf_nextscn(executable->elf, scn));) {
		GElf_Shdr header;
		const char *name = gelf_getshdr(scn, &header)
		                           ? elf_strptr(executable->elf, names, header.sh_name)
		                           : nullptr;

		if (name)
			VEC_PUSH(arena, &sections,
			         (struct section_size){ name, header.sh_addr, header.sh_size,
			                                header.sh_type != SHT_NOBITS });
	}
	return sections;
}
