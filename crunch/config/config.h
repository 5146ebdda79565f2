/* The config stage: programs, names, sources and options, each with its file and line. */
#pragma once

#include "base/diag.h"
#include "base/words.h"

enum config_dialect { DIALECT_FREEBSD, DIALECT_NETBSD, DIALECT_OPENBSD };

/* What the BSD command line adds to a config. Zeroed, it adds nothing. */
struct config_options {
	enum config_dialect dialect;
	const char *top;           /* -D: the base of relative source folders */
	struct words lib_folders;  /* -L */
	const char *header;        /* -h: a makefile read before each program's own */
	struct words make_lines;   /* -v: lines read with it */
	struct words make_args;    /* -V, and what an outer make passes on */
	const char *object_prefix; /* -p */
	const char *object_folder; /* OpenBSD's -O */
	bool under_prefix;         /* FreeBSD's -o: build in the prefix plus the source folder */
	bool prebuilt;             /* NetBSD's -o: build nothing */
	bool insistent;            /* report lines about undeclared programs despite -q */
};

/* One folder of a srcdirs line. */
struct config_srcdir {
	const char *path;
	const char *fallback; /* the same folder from the config's own, if that is another */
	struct place place;
	bool after_package; /* a package or links line comes before it */
};

struct config_program {
	const char *name;
	struct place place;    /* its progs line */
	const char *srcdir;    /* special srcdir, or null */
	struct words objpaths; /* special objpaths */
	struct words lib;      /* special lib, in link order */
	const char *from;      /* special from PACKAGE[:OUTPUT], or null */
	struct place from_place, srcdir_place, objpaths_place;
	bool privileged; /* special privileged: keeps set-uid and set-gid rights */
	/* More special lines, for programs with a makefile. */
	const char *objdir, *objvar, *makefile, *ident;
	struct words objs, buildopts;
	struct words keep; /* symbols that the other programs may use */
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
	bool musl; /* libc musl */
	struct place cc_place, libc_place;
	struct words srcdirs, libs;
	VEC(struct config_srcdir) search; /* srcdirs in full */
	struct words libdirs, buildopts;
	struct words libs_so; /* any word here makes the binary dynamic */
	VEC(struct config_program) programs;
	VEC(struct config_name) names; /* in config order, no two alike */
	VEC(struct config_package) packages, links;
	VEC(struct config_bench) benches;
	bool no_arena;       /* arena off */
	const char *profile; /* profile FILE, or null */
	struct place profile_place;
	struct words listed; /* every name as often as it is claimed, for crunchgen -l */
	struct words files;  /* the config and those it includes */
	struct config_options options;
};

/*
 * Null after reporting every error. Paths in the result are usable from the current folder, and
 * those inside cc, flags and libraries from any folder.
 */
[[nodiscard]] struct config *config_read(struct region *region, struct diag *diag,
                                         const char *path);
[[nodiscard]] struct config *config_read_with(struct region *region, struct diag *diag,
                                              const char *path,
                                              const struct config_options *options);
/* Whether the path leads to the config, or to a file that it includes. */
bool config_has_file(const struct config *config, const char *path);
