#include "elf/executable.h"

#include "base/words.h"

#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

static void release(void *elf)
{
	elf_end(elf);
}

static const char *map_file(struct arena *arena, struct executable *executable, int fd)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return arena_printf(arena, "cannot read: %m");
	if (!S_ISREG(status.st_mode))
		return S_ISDIR(status.st_mode) ? "it is a folder" : "not a regular file";
	if (status.st_size == 0)
		return "the file is empty";
	elf_version(EV_CURRENT);
	executable->elf = elf_begin(fd, ELF_C_READ_MMAP, nullptr);
	if (!executable->elf)
		return arena_printf(arena, "damaged ELF file: %s", elf_errmsg(-1));
	arena_defer(arena, release, executable->elf);
	if (elf_kind(executable->elf) != ELF_K_ELF)
		return "not an ELF executable";
	if (elf_cntl(executable->elf, ELF_C_FDREAD) == 0)
		executable->bytes = elf_rawfile(executable->elf, &executable->size);
	return executable->bytes ? nullptr : arena_printf(arena, "cannot read: %s", elf_errmsg(-1));
}

static bool holds(const struct executable *executable, uint64_t offset, uint64_t size)
{
	return offset <= executable->size && size <= executable->size - offset;
}

static const char *read_headers(struct arena *arena, struct executable *executable)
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
			executable->interpreter = arena_copy(
				arena, executable->bytes + segment.p_offset, segment.p_filesz);
	}
	return nullptr;
}

struct executable *executable_open(struct arena *arena, const char *path, const char **problem)
{
	struct executable *executable = ARENA_NEW(arena, struct executable);
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0) {
		*problem = arena_printf(arena, "cannot read: %m");
		return nullptr;
	}
	*problem = map_file(arena, executable, fd);
	close(fd);
	if (!*problem)
		*problem = read_headers(arena, executable);
	return *problem ? nullptr : executable;
}

const char *executable_section(const struct executable *executable, const char *name, size_t *size)
{
	size_t names;
	GElf_Shdr header;

	if (elf_getshdrstrndx(executable->elf, &names) != 0)
		return nullptr;
	for (Elf_Scn *section = nullptr; (section = elf_nextscn(executable->elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS)
			continue;
		const char *found = elf_strptr(executable->elf, names, header.sh_name);
		if (found && strcmp(found, name) == 0 &&
		    holds(executable, header.sh_offset, header.sh_size)) {
			*size = header.sh_size;
			return executable->bytes + header.sh_offset;
		}
	}
	return nullptr;
}

/* Strip removes or adds these, and changing a run path rewrites the interpreter's. */
static bool comes_and_goes(const char *name)
{
	return text_after(name, ".debug") || text_after(name, ".zdebug") ||
	       text_after(name, ".gnu") || text_after(name, ".stab") ||
	       TEXT_IS(name, ".comment", ".interp", ".gdb_index", ".GCC.command.line", ".ctf",
	               ".SUNW_ctf", ".BTF");
}

/* All other contents that a program could read: any other section, and bytes put after the file. */
static uint64_t digest_rest(const struct executable *executable)
{
	GElf_Ehdr file;
	GElf_Shdr header;
	size_t names, count;
	uint64_t hash = 0;

	if (!gelf_getehdr(executable->elf, &file) ||
	    elf_getshdrstrndx(executable->elf, &names) != 0 ||
	    elf_getshdrnum(executable->elf, &count) != 0)
		return 0;
	uint64_t end = file.e_shoff + count * file.e_shentsize;
	for (Elf_Scn *section = nullptr; (section = elf_nextscn(executable->elf, section));) {
		if (!gelf_getshdr(section, &header) || header.sh_type == SHT_NOBITS ||
		    !holds(executable, header.sh_offset, header.sh_size))
			continue;
		const char *name = elf_strptr(executable->elf, names, header.sh_name);
		end = header.sh_offset + header.sh_size > end ? header.sh_offset + header.sh_size
		                                              : end;
		if (name && !comes_and_goes(name) &&
		    (header.sh_type == SHT_PROGBITS || header.sh_type == SHT_INIT_ARRAY ||
		     header.sh_type == SHT_FINI_ARRAY))
			hash += XXH3_64bits(executable->bytes + header.sh_offset, header.sh_size) *
			        (header.sh_size != 0);
	}
	return end < executable->size
	               ? hash + XXH3_64bits(executable->bytes + end, executable->size - end)
	               : hash;
}

const char *executable_digest(struct arena *arena, const char *path)
{
	static const char *const names[] = { ".text", ".rodata", ".data.rel.ro", ".data" };
	struct arena *scratch = arena_new();
	const char *problem;
	const struct executable *executable = executable_open(scratch, path, &problem);
	size_t size;
	bool has_code = executable && executable_section(executable, names[0], &size);
	uint64_t hash = 0;

	for (size_t i = 0; has_code && i < COUNT_OF(names); i++) {
		const char *bytes = executable_section(executable, names[i], &size);

		if (bytes)
			hash = XXH3_64bits_withSeed(bytes, size, hash);
	}
	uint64_t rest = has_code ? digest_rest(executable) : 0;
	arena_free(scratch);
	return has_code ? arena_printf(arena, "%016" PRIx64 "%016" PRIx64, hash, rest) : nullptr;
}
