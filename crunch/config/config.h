/* The config stage: programs, names, sources and options, each with its file and line. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

struct config_program {
	const char *name;
	struct place place;    /* its progs line */
	const char *srcdir;    /* special srcdir, or NULL */
	struct words objpaths; /* special objpaths */
	struct words lib;      /* special lib, in link order */
	const char *from;      /* special from PACKAGE[:OUTPUT], or NULL */
	struct place from_place;
	bool privileged; /* special privileged: keeps set-uid and set-gid rights */
};

/* A name that the binary answers to: each program's own, and those of ln and alias lines. */
struct config_name {
	const char *name;
	struct place place;
	size_t program;     /* index into programs */
	struct words args;  /* alias NAME PROG ARG...: put before the caller's arguments */
	const char *folder; /* where it installs, with no leading slash: "bin" by default */
};

/* package DIR [ARG...], or links FILE with no args. */
struct config_package {
	const char *path;
	struct place place;
	struct words args;
};

/* bench NAME ARG... */
struct config_bench {
	struct place place;
	struct words argv;
};

struct config {
	const char *path;
	const char *name; /* the file's basename less .conf */
	/* From the directives, else from CC, CFLAGS and LDFLAGS; cc is never empty. */
	struct words cc, cflags, ldflags;
	struct words srcdirs, libs;
	struct words libs_so; /* any word here makes the binary dynamic */
	VEC(struct config_program) programs;
	VEC(struct config_name) names; /* in config order, no two alike */
	VEC(struct config_package) packages, links;
	VEC(struct config_bench) benches;
	bool no_arena;       /* arena off */
	const char *profile; /* profile FILE, or NULL */
	struct place profile_place;
};

/* NULL after reporting every error. Paths in the result are usable from the current folder. */
struct config *config_read(struct arena *arena, struct diag *diag, const char *path);
