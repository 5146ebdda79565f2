/*
 * The object model. An object is cut into pieces, the parts that are kept, shared and placed: a
 * piece is a section, or one string or constant of a mergeable section, or one unwind record.
 */
#pragma once

#include "base/map.h"
#include "base/words.h"
#include "elf/machine.h"
#include "elf/tables.h"

/* The number of a global symbol's name. 0 stands for no name. */
typedef uint32_t name_id;

enum piece_kind {
	PIECE_CODE,
	PIECE_CONSTANT,
	PIECE_DATA,
	PIECE_RELRO, /* data that libc fills in at start-up and then protects */
	PIECE_TLS,
	PIECE_CIE,
	PIECE_FDE,
	PIECE_EXIDX, /* ARM's unwind index */
	PIECE_DEBUG,
};

/* How a lone link puts the piece beside others, where a program can tell. */
enum piece_order {
	ORDER_FREE,    /* .text.NAME and the like */
	ORDER_PLAIN,   /* .text, .rodata, .data and .bss of a program's own objects */
	ORDER_BY_NAME, /* .init, constructor arrays and sections that the program names */
	ORDER_VTABLES, /* glibc's stdio tables, which only have to lie in one range */
};

/* Writable pieces that need a particular address in each program. */
enum piece_place { PLACE_ANYWHERE, PLACE_EDATA, PLACE_END };

struct reloc {
	uint64_t offset;
	int64_t addend;
	const struct symbol *symbol;
	uint32_t type;
	enum reloc_role role;
};

/* One of the pieces that a joined piece is made of. */
struct part {
	const struct piece *piece;
	uint64_t offset;
};

struct piece {
	uint32_t id; /* dense over the pool */
	enum piece_kind kind;
	enum piece_order order;
	enum piece_place place;
	bool mergeable; /* its address means nothing, so it may be merged with its equals */
	bool string;
	bool retained;
	uint32_t group;              /* 1 + its index in the object's COMDAT groups, or 0 */
	const struct object *object; /* null if the generator made it */
	const char *name;            /* of its section */
	const uint8_t *bytes;        /* null if all are zero */
	uint64_t size, align;
	const struct piece
		*follows; /* with SHF_LINK_ORDER: --gc-sections keeps it if it keeps that */
	VEC(struct reloc) relocs;
	VEC(const struct symbol *) symbols; /* the named ones that it defines */
	VEC(struct part) parts;
};

enum symbol_home {
	HOME_UNDEFINED,
	HOME_PIECE,
	HOME_COMMON, /* piece holds this object's idea of it */
	HOME_ABSOLUTE,
	HOME_FRAMES, /* the start of .eh_frame */
	HOME_SHARED, /* a shared library */
};

struct symbol {
	const char *name;
	const struct object *object;
	const struct piece *piece;
	int64_t value; /* from the start of the piece */
	uint64_t size;
	name_id global; /* 0 if it is local */
	uint8_t type;   /* STT_ */
	uint8_t other;
	bool weak;
	bool unloaded; /* its section is in no segment, so its value is an offset in the file's */
	enum symbol_home home;
};

enum lto_kind : uint8_t { LTO_NONE, LTO_GCC = 1, LTO_LLVM = 2 };

struct object {
	uint32_t id;        /* dense over the pool */
	const char *name;   /* "path" or "archive(member)" */
	const char *source; /* the base name of its source file, or else of itself */
	const struct machine *machine;
	uint32_t flags; /* e_flags */
	bool shared;    /* a shared library, which has only globals */
	bool lto;       /* holds no code until link-time optimisation has run */
	enum lto_kind
		fat_lto; /* it has code, and also what that compiler's LTO would use instead */
	bool compiled;   /* made by a compiler, not from assembly */
	bool in_libc, in_runtime;
	bool has_debug;
	bool has_stack_note, wants_executable_stack;
	const struct table_section *attributes; /* the processor's build attributes, or null */
	VEC(struct piece *) pieces;
	VEC(const struct piece *) ordered; /* those that are not ORDER_FREE, and the retained */
	VEC(const struct symbol *) globals;
	VEC(name_id) groups;   /* COMDAT signatures */
	struct words warnings; /* the texts of its .gnu.warning.SYMBOL sections */
};

/* Numbers names, pieces and objects, so that later stages can keep facts in arrays. */
struct model {
	struct region *region;
	const struct model *base; /* the one that it extends, or null */
	struct map numbers;
	struct words names; /* by name_id */
	uint32_t piece_count, object_count;
};

struct model *model_new(struct region *region);
/* A model whose numbers go on from the base's, for a stage that makes names and pieces of its own.
 */
struct model *model_extend(struct region *region, const struct model *base);
name_id model_name(struct model *model, const char *name);
struct piece *model_piece(struct model *model, enum piece_kind kind, const char *name);

/* A piece with the next id. *count says how many have been given out. */
struct piece *piece_new(struct region *region, uint32_t *count, enum piece_kind kind,
                        const char *name);
/* A local symbol, value bytes into the piece. */
struct symbol *piece_symbol(struct region *region, const struct piece *piece, int64_t value);

static inline bool piece_is_writable(const struct piece *piece)
{
	return piece->kind == PIECE_DATA || piece->kind == PIECE_RELRO || piece->kind == PIECE_TLS;
}

static inline bool piece_is_unwind(const struct piece *piece)
{
	return piece->kind == PIECE_CIE || piece->kind == PIECE_FDE || piece->kind == PIECE_EXIDX;
}

static inline uint64_t align_up(uint64_t value, uint64_t align)
{
	return (value + align - 1) & -align;
}

/* What to call a piece: its first function or variable, or else its section. */
const char *piece_label(const struct piece *piece);
/* The 32-bit little-endian number at bytes. */
uint32_t read_32(const uint8_t *bytes);
void write_32(uint8_t *bytes, uint32_t value);
