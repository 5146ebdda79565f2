/* The recorder stands in for the compiler: it runs the real one, and journals what was built. */
#pragma once

#include "base/process.h"
#include "base/stamp.h"
#include "build/recorder/invocation.h"

enum { STATUS_CANNOT_RUN = 127 };

struct recorder {
	struct region *region;
	const char *home;   /* holds the settings, the journal and the saved files */
	const char *folder; /* the current one */
	bool observes;      /* the user's own build, to be run exactly as it was given */
	bool compiles_only; /* only its objects are wanted, and any link is the makefile's own
	                       affair */
	bool links_static;
	struct words driver, before, after, link_flags;
	struct words
		old_c; /* flags to try if this call fails, which make the compiler take old C */
	struct invocation call;
};

/* The driver, and the words between the imposed compile flags. */
struct words recorder_command(const struct recorder *recorder, const struct words *words);
/* The command's exit status. */
int recorder_run(const struct recorder *recorder, const struct words *command);
int recorder_run_process(const struct recorder *recorder, const struct process *process);
/* A build that cannot be journalled must not seem to succeed, so this exits on failure. */
void recorder_journal(const struct recorder *recorder, const struct words *notes);

/* Each returns an exit status. Removing target makes the build compile the source again. */
int compile_source(const struct recorder *recorder, const struct argument *source,
                   const char *object, const char *target);
int compile_all(const struct recorder *recorder);
int link_run(const struct recorder *recorder);
/* A link of a program that a makefile runs to make its sources, which gets none of our flags. */
int link_helper(const struct recorder *recorder);
/* A configure test's link, which fails if a static link would. */
int link_probe(const struct recorder *recorder);

/* The same recorder, compiling old C. */
struct recorder dialect_as_old(const struct recorder *recorder);
/* After a compile has failed: notes it if the source is old C. */
void dialect_note_if_old(const struct recorder *recorder, const struct argument *source,
                         const struct stamp *read);
/* Another compiler, libc and flags bring warnings that the package's authors never saw. */
void dialect_allow_warnings(struct recorder *recorder);

/* The archive that -lNAME finds through the -L flags among args, or null. */
const char *needs_find_library(struct region *region, const struct words *args, const char *name);
/* The -l and -L flags that the command's static libraries need; empty if it has them all. */
struct words needs_of_link(const struct recorder *recorder, const struct words *command);
