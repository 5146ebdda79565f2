#include "elf/segments.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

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

bool segments_mend_offsets(const char *path)
{
	int fd = open(path, O_RDWR | O_CLOEXEC);
	uint64_t size = lseek(fd, 0, SEEK_END);
	bool changed = false;
	GElf_Phdr segment;

	elf_version(EV_CURRENT);
	Elf *elf = elf_begin(fd, ELF_C_RDWR_MMAP, nullptr);
	for (int i = 0; elf && gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_filesz || segment.p_offset <= size)
			continue;
		segment.p_offset = segment.p_align ? segment.p_vaddr % segment.p_align : 0;
		changed |= gelf_update_phdr(elf, i, &segment);
	}
	bool ok = elf && (!changed || (elf_flagelf(elf, ELF_C_SET, ELF_F_LAYOUT) && elf_update(elf, ELF_C_WRITE) >= 0));
	elf_end(elf);
	return close(fd) == 0 && ok;
}
