/* All that the generator knows about processors is one row of a table for each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum reloc_role : uint8_t {
	RELOC_ADDRESS,     /* uses the target's address as a value */
	RELOC_BRANCH,      /* only calls it or jumps to it */
	RELOC_TLS_REQUEST, /* the linker removes the call to __tls_get_addr that follows */
	RELOC_TLS_CALL,    /* that call */
	RELOC_HINT,        /* lets the linker shrink code, which would undo the layout */
	RELOC_DESCRIBES,   /* from an unwind record to the code that it covers */
	RELOC_COMPANION,   /* ours: from code to its unwind record, or an FDE to its CIE */
};

/* One of Debian's builds of musl. */
struct musl_port {
	const char *macros[2];       /* that a compiler for it defines */
	const char *debian;          /* Debian's name for the architecture; null ends a list */
	const char *processor, *abi; /* as in PROCESSOR-linux-muslABI */
	const char *loader;          /* as in ld-musl-LOADER.so.1 */
};

/* Lists of relocation types end with 0, which is R_*_NONE on every machine. */
struct machine {
	const char *name;
	uint16_t number;      /* e_machine */
	uint8_t word;         /* bytes in an address */
	bool rela;            /* addends are in the relocations, not in the bytes that they patch */
	bool tls_below;       /* thread-local data lies below the thread pointer */
	bool marks_data;      /* constants among code need a $d mapping symbol */
	bool stack_executes;  /* in GNU ld, when an object has no .note.GNU-stack */
	uint8_t code_fill;    /* what a linker puts between sections of code */
	int8_t branch_addend; /* of a branch to the very address of its symbol */
	uint32_t page;        /* the largest page size that Linux uses */
	uint32_t abi_flags;   /* the bits of e_flags on which all objects must agree */

	/* Section types and flags beyond the generic ones; 0 where there is none. */
	uint32_t frames_type, exidx_type, attributes_type;
	uint32_t large_section; /* the flag of the large code model's sections */
	uint32_t large_common;  /* and the section index of its common symbols */

	const struct musl_port *musl_ports; /* the first that suits a compiler is taken */

	uint32_t absolute_word, absolute_32, relative_32, exidx_offset; /* relocation types */
	uint32_t alignment;         /* the type that marks padding for the linker to trim */
	uint32_t nop, short_nop;    /* of four and two bytes, to fill what is left of it */
	const uint16_t *understood; /* pairs: the first and last type of a range */
	const uint16_t *branches, *hints;

	/* The rest may be null. */
	enum reloc_role (*role)(uint32_t type, const uint8_t *code, uint64_t offset);
	uint32_t (*portable_type)(uint32_t type, const uint8_t *code, uint64_t offset);
	bool (*may_point_into)(const uint8_t *code, uint64_t size);
	/* How new a processor an object needs, and compiler flags that ask for no more than that.
	 */
	unsigned (*level)(uint32_t flags, const uint8_t *attributes, size_t size);
	const char *(*baseline)(uint32_t flags, unsigned level);
};

/* It ends with a row that has no name. */
extern const struct machine machines[];

/* Null for a machine that is not supported. All supported ones are little-endian. */
const struct machine *machine_find(unsigned number, unsigned word, bool big_endian);

/* Whether code reaches a global symbol in ways that do not work for a local one, as on MIPS. */
bool machine_needs_globals(unsigned number);

/* Whether the relocation means the same after its symbol has been replaced by a bare address. */
bool machine_understands(const struct machine *machine, uint32_t type);
/* In these two, code holds the bytes being patched, or is null if they are not instructions. */
enum reloc_role machine_role(const struct machine *machine, uint32_t type, const uint8_t *code,
                             uint64_t offset);
/* A type with the same effect, which a linker older than the object's assembler cannot misread. */
uint32_t machine_portable_type(const struct machine *machine, uint32_t type, const uint8_t *code,
                               uint64_t offset);
/* The bytes that a relocation fills with a plain address, or 0 if it does anything else. */
unsigned machine_address_width(const struct machine *machine, uint32_t type);
/* Whether code may work out an address inside itself, which takes no relocation. */
bool machine_may_point_into(const struct machine *machine, const uint8_t *code, uint64_t size);
