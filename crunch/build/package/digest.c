#include "build/package/digest.h"

#include "base/words.h"
#include "elf/executable.h"

#include <inttypes.h>
#include <xxhash.h>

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
	size_t end = executable->described;
	uint64_t hash = 0;

	VEC_EACH (section, &executable->sections)
		if (section->bytes && section->size && !comes_and_goes(section->name) &&
		    (section->type == SHT_PROGBITS || section->type == SHT_INIT_ARRAY ||
		     section->type == SHT_FINI_ARRAY))
			hash += XXH3_64bits(section->bytes, section->size);
	return end < executable->size
	               ? hash + XXH3_64bits(executable->bytes + end, executable->size - end)
	               : hash;
}

const char *digest_of_program(struct region *region, const char *path)
{
	static const char *const names[] = { ".text", ".rodata", ".data.rel.ro", ".data" };
	struct region *scratch = region_new();
	const char *problem;
	const struct executable *executable = executable_open(scratch, path, &problem);
	size_t size;
	bool has_code = executable && executable_section(executable, ".text", &size);
	uint64_t hash = 0;

	for (size_t i = 0; has_code && i < COUNT_OF(names); i++) {
		const char *bytes = executable_section(executable, names[i], &size);

		if (bytes)
			hash = XXH3_64bits_withSeed(bytes, size, hash);
	}
	uint64_t rest = has_code ? digest_rest(executable) : 0;
	region_free(scratch);
	return has_code ? region_printf(region, "%016" PRIx64 "%016" PRIx64, hash, rest) : nullptr;
}
