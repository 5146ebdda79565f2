/* The layout stage gives every unit its place, and makes the tables that the entry reads. */
#pragma once

#include "link/share/share.h"

enum zone {
	ZONE_NONE,    /* unwind records, which the emitter gathers */
	ZONE_TEXT,    /* code and constants */
	ZONE_DATA,    /* writable data that stays in the file, at addresses of its own */
	ZONE_OVERLAY, /* writable data that starts as zero or is copied in; programs overlap here */
	ZONE_TLS,     /* thread-local data, overlaid too unless the binary is dynamic */
	ZONE_COUNT,
};

static inline bool zone_is_writable(enum zone zone)
{
	return zone == ZONE_DATA || zone == ZONE_OVERLAY || zone == ZONE_TLS;
}

struct spot {
	enum zone zone;
	uint64_t offset;
};

struct extent {
	uint64_t size, align;
};

VEC_NAMED(unit_list, uint32_t);

struct layout {
	const struct sharing *sharing;
	VEC(struct unit) units; /* the sharing's, and then the entry's tables */
	VEC(struct spot) spots; /* by unit */
	struct unit_list text;  /* by rising offset */
	struct extent zones[ZONE_COUNT];
	uint64_t vtables_end; /* glibc's stdio tables start the text, and end here */
	uint32_t index;       /* the unit that is crunch_index */
};

struct layout_options {
	const struct config *config; /* for the names */
	const char *own_name;
	const float *heat; /* by node */
	bool link_order;   /* do not order the text by heat */
};

/* Null after reporting. */
[[nodiscard]] struct layout *layout_run(struct region *region, struct diag *diag,
                                        const struct sharing *sharing,
                                        const struct layout_options *options);
void layout_dump(FILE *stream, const struct layout *layout);
