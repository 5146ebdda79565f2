/* The folder that a recorder works in: setting it up, and reading what the recorder saw. */
#pragma once

#include "base/process.h"
#include "base/stamp.h"
#include "build/package/record.h"

/* Makes the folder, with its settings and a link named recorder. */
[[nodiscard]] bool journal_prepare(struct region *region, struct diag *diag, const char *home,
                                   const struct words *settings);
/* Makes every compiler that the process runs go through the recorder, whatever its path. */
void journal_intercept(struct region *region, const char *home, struct process *process);

struct journal_compile {
	const char *target;
	VEC(struct stamp_entry) reads; /* the source is first */
	size_t position;               /* among all the journal's compiles */
};

struct journal {
	VEC(struct journal_compile) compiles; /* the last of each source and target */
	size_t compile_count;                 /* with the earlier ones */
	/* In order. An input that has since been changed or removed is replaced by its copy. */
	struct record record;
};

struct journal journal_read(struct region *region, const char *home);
/* Rewrites the journal as just these compiles. */
[[nodiscard]] bool journal_write(struct region *region, struct diag *diag, const char *home,
                                 const struct journal *journal);
/* Removes the saved files that no link of the record uses. */
[[nodiscard]] bool journal_prune(struct region *region, struct diag *diag, const char *home,
                                 const struct record *record);
