/*
 * The manifest says what a crunched binary holds, to tools that cannot run it and to its own
 * --list. It is the section .crunch.manifest: NUL-terminated records, each a tag and a text, and
 * an empty record at the end.
 *
 *   V1            the format's version, always first
 *   Brescue       the binary's own name
 *   Nbin/cat      a name and the folder it installs in, in config order
 *   Hbin/-sh      the same for a name that starts with '-' and gets no link
 *   Agzip         the name before it is an alias, which gives that program arguments
 *   Pcoreutils    a package that went in
 *
 * Readers skip records with other tags.
 */
#pragma once

#include "base/diag.h"
#include "base/words.h"
#include "elf/executable.h"
#include "runtime/abi.h"

struct manifest_name {
	const char *name;   /* one path component, never "." or ".." */
	const char *folder; /* relative, with no ".." component; empty for the root */
	bool hidden;
	const char *alias_of; /* the program that it gives arguments, or null */
};

struct manifest {
	const char *binary;
	VEC(struct manifest_name) names;
	struct words packages;
	const struct executable *executable; /* the file, if manifest_read made this */
};

const char *manifest_encode(struct region *region, const struct manifest *manifest, size_t *size);
/* Both return null after reporting what is wrong with the file at path. */
[[nodiscard]] struct manifest *manifest_decode(struct region *region, struct diag *diag,
                                               const char *path, const char *bytes, size_t size);
[[nodiscard]] struct manifest *manifest_read(struct region *region, struct diag *diag,
                                             const char *path);
