/*
 * The tables that the generator writes and the entry reads. Every field is 32 bits wide on every
 * machine: code and constants lie in the first 4 GiB.
 */
#pragma once

typedef __UINT32_TYPE__ crunch_u32;

/* The section that lists the names, for --list and for the tools that install them. */
#define MANIFEST_SECTION ".crunch.manifest"

/* crunch_index: what is common to all programs, then the names by rising hash. */
struct crunch_index {
	crunch_u32 own_name;     /* address of the binary's own name */
	crunch_u32 relro_size;   /* bytes at the start of the overlay */
	crunch_u32 mapped_pages; /* 4 KiB pages of the overlay that the kernel maps for everyone */
	crunch_u32 has_privileged; /* some program is */
	crunch_u32 count;
	struct crunch_slot {
		crunch_u32 hash;
		crunch_u32 name; /* address of a crunch_name */
	} slots[];
};

struct crunch_name {
	crunch_u32 program;   /* address of a crunch_program */
	crunch_u32 arg_count; /* strings after the name, which replace argv[0] */
	char text[];
};

enum {
	CRUNCH_PRIVILEGED = 1,
	CRUNCH_EXEC_STACK = 2,
	CRUNCH_RELRO = 4,
	CRUNCH_HEADERS = 8,
};

struct crunch_program {
	crunch_u32 entry;
	crunch_u32 needs;   /* address of a crunch_needs, or 0 */
	crunch_u32 lists[]; /* addresses of runs, ending with 0 */
};

/* What only some programs need. Offsets are from the start of the overlay. */
struct crunch_needs {
	crunch_u32 flags;
	crunch_u32 pages;   /* of the overlay, if more than are mapped for everyone */
	crunch_u32 headers; /* offset of crunch_headers, with CRUNCH_HEADERS */
	crunch_u32 stack_size;
	crunch_u32 tls_template, tls_template_size, tls_size;
};

enum {
	CRUNCH_PAGE = 4096,
	CRUNCH_MAX_HEADERS = 6, /* program headers in the file; the entry may add one for RELRO */
};

/*
 * Initializers are stored as a list of runs that ends with a zero mask. Bit N of the mask says that
 * the next of the words goes to offset + 4 N in the overlay. The words left out are zero. The
 * offset need not be aligned.
 */
struct crunch_run {
	crunch_u32 mask;
	crunch_u32 offset;
	crunch_u32 words[];
};

enum {
	CRUNCH_HUGE_PAGE = 2 << 20,
	CRUNCH_MADV_COLLAPSE = 25, /* from Linux 6.1 */
	CRUNCH_COLLAPSE_TRIES = 3, /* it fails while any of the pages is locked */
};

/* Whether the text of /proc/PID/smaps_rollup shows some file mapped by a huge page. */
static inline _Bool crunch_maps_huge_page(const char *usage)
{
	static const char label[] = "PmdMapped:";

	for (unsigned matched = 0; *usage; usage++) {
		if (label[matched])
			matched = *usage == label[matched] ? matched + 1 : 0;
		else if (*usage == '0')
			matched = 0;
		else if (*usage != ' ')
			return 1;
	}
	return 0;
}

/* FNV-1a. The entry runs before any library can. */
static inline crunch_u32 crunch_hash(const char *name)
{
	crunch_u32 hash = 2166136261U;

	while (*name)
		hash = (hash ^ (unsigned char)*name++) * 16777619U;
	return hash;
}
