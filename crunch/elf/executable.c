#include "elf/executable.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void release(void *elf)
{
	elf_end(elf);
}

static const char *map_file(struct region *region, struct executable *executable, int fd)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return region_printf(region, "cannot read: %m");
	if (!S_ISREG(status.st_mode))
		return S_ISDIR(status.st_mode) ? "it is a folder" : "not a regular file";
	if (status.st_size == 0)
		return "the file is empty";
	elf_version(EV_CURRENT);
	executable->elf = elf_begin(fd, ELF_C_READ_MMAP, nullptr);
	if (!executable->elf)
		return region_printf(region, "damaged ELF file: %s", elf_errmsg(-1));
	region_defer(region, release, executable->elf);
	if (elf_kind(executable->elf) != ELF_K_ELF)
		return "not an ELF executable";
	if (elf_cntl(executable->elf, ELF_C_FDREAD) == 0)
		executable->bytes = elf_rawfile(executable->elf, &executable->size);
	return executable->bytes ? nullptr
	                         : region_printf(region, "cannot read: %s", elf_errmsg(-1));
}

static bool holds(const struct executable *executable, uint64_t offset, uint64_t size)
{
	return offset <= executable->size && size <= executable->size - offset;
}

static void read_sections(struct region *region, struct executable *executable,
                          const GElf_Ehdr *file)
{
	Elf *elf = executable->elf;
	size_t names, count;
	GElf_Shdr header;

	executable->described = executable->size;
	if (elf_getshdrstrndx(elf, &names) != 0 || elf_getshdrnum(elf, &count) != 0)
		return;
	executable->described = file->e_shoff + count * file->e_shentsize;
	for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &header))
			continue;
		const char *name = elf_strptr(elf, names, header.sh_name);
		bool in_file = header.sh_type != SHT_NOBITS &&
		               holds(executable, header.sh_offset, header.sh_size);

		if (in_file && header.sh_offset + header.sh_size > executable->described)
			executable->described = header.sh_offset + header.sh_size;
		if (name)
			VEC_PUSH(
				region, &executable->sections,
				(struct executable_section){
					name, header.sh_type, header.sh_addr, header.sh_size,
					in_file ? executable->bytes + header.sh_offset : nullptr });
	}
}

static const char *read_headers(struct region *region, struct executable *executable)
{
	static const char truncated[] = "the executable is truncated or damaged";
	GElf_Ehdr header;
	GElf_Phdr segment;

	if (!gelf_getehdr(executable->elf, &header))
		return truncated;
	if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
		return "an ELF file, but not an executable";
	/* libelf takes a cut section table for an empty one. */
	if (!holds(executable, header.e_shoff, (uint64_t)header.e_shnum * header.e_shentsize))
		return truncated;
	for (int i = 0; i < header.e_phnum; i++) {
		if (!gelf_getphdr(executable->elf, i, &segment) ||
		    (segment.p_filesz && !holds(executable, segment.p_offset, segment.p_filesz)))
			return truncated;
		if (segment.p_type == PT_INTERP && segment.p_filesz)
			executable->interpreter = region_copy(
				region, executable->bytes + segment.p_offset, segment.p_filesz);
		VEC_PUSH(region, &executable->segments, segment);
	}
	executable->entry = header.e_entry;
	read_sections(region, executable, &header);
	return nullptr;
}

struct executable *executable_open(struct region *region, const char *path, const char **problem)
{
	struct executable *executable = REGION_NEW(region, struct executable);
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0) {
		*problem = region_printf(region, "cannot read: %m");
		return nullptr;
	}
	*problem = map_file(region, executable, fd);
	close(fd);
	if (!*problem)
		*problem = read_headers(region, executable);
	return *problem ? nullptr : executable;
}

const char *executable_section(const struct executable *executable, const char *name, size_t *size)
{
	VEC_EACH (section, &executable->sections) {
		if (section->bytes && strcmp(section->name, name) == 0) {
			*size = section->size;
			return section->bytes;
		}
	}
	return nullptr;
}

static int by_address(const void *a, const void *b)
{
	const struct executable_symbol *one = a, *other = b;

	return one->address != other->address ? ORDER(one->address, other->address)
	                                      : strcmp(other->name, one->name);
}

struct executable_symbols executable_symbols(struct region *region,
                                             const struct executable *executable)
{
	struct executable_symbols symbols = {};
	GElf_Shdr header;
	GElf_Sym symbol;

	for (Elf_Scn *section = nullptr; (section = elf_nextscn(executable->elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
			continue;
		Elf_Data *data = elf_getdata(section, nullptr);
		for (int i = 1; gelf_getsym(data, i, &symbol); i++) {
			const char *name =
				elf_strptr(executable->elf, header.sh_link, symbol.st_name);
			int type = GELF_ST_TYPE(symbol.st_info);

			if (name && *name && *name != '$' && symbol.st_shndx != SHN_UNDEF &&
			    type != STT_FILE && type != STT_TLS)
				VEC_PUSH(region, &symbols,
				         (struct executable_symbol){ name, symbol.st_value,
				                                     symbol.st_size });
		}
	}
	VEC_SORT(&symbols, by_address);
	return symbols;
}

bool executable_mend_offsets(const char *path)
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
	bool ok = elf && (!changed || (elf_flagelf(elf, ELF_C_SET, ELF_F_LAYOUT) &&
	                               elf_update(elf, ELF_C_WRITE) >= 0));
	elf_end(elf);
	return close(fd) == 0 && ok;
}
