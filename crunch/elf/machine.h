/* All that the generator knows about processors: a few relocation types and sizes for each. */
#pragma once

#include <stdint.h>

struct machine {
	const char *name;
	uint16_t number;     /* e_machine */
	uint8_t word;        /* bytes in an address */
	bool rela;           /* addends are in the relocations, not in the bytes that they patch */
	bool tls_below;      /* thread-local data lies below the thread pointer */
	bool marks_data;     /* constants among code need a $d mapping symbol */
	bool stack_executes; /* in GNU ld, when an object has no .note.GNU-stack */
	uint32_t page;       /* the largest page size that Linux uses */
	uint32_t absolute_word, absolute_32, relative_32; /* relocation types */
};

/* Null for a machine that is not supported. All supported ones are little-endian. */
const struct machine *machine_find(unsigned number, unsigned word, bool big_endian);

enum reloc_role {
	RELOC_ADDRESS,     /* uses the target's address as a value */
	RELOC_BRANCH,      /* only calls it or jumps to it */
	RELOC_TLS_REQUEST, /* the linker removes the call to __tls_get_addr that follows */
	RELOC_TLS_CALL,    /* that call */
	RELOC_HINT,        /* lets the linker shrink code, which would undo the layout */
	RELOC_DESCRIBES,   /* from an unwind record to the code that it covers */
	RELOC_COMPANION,   /* ours: from code to its unwind record, or an FDE to its CIE */
};

/* code holds the bytes being patched, or is null if they are not instructions. */
enum reloc_role machine_role(const struct machine *machine, uint32_t type, const uint8_t *code,
                             uint64_t offset);
/* Whether code may work out an address inside itself, which takes no relocation. */
bool machine_may_point_into(const struct machine *machine, const uint8_t *code, uint64_t size);
/* Whether a branch with this addend goes to the very address of its symbol. */
bool machine_branches_to_symbol(const struct machine *machine, int64_t addend);
