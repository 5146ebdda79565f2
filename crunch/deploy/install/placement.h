/* Where a binary and its names go, in an install folder or an image. */
#pragma once

#include "base/map.h"
#include "deploy/manifest/manifest.h"

/* Paths are relative to the root of the installation. */
struct placement {
	const char *binary;
	struct words links; /* in config order; hidden names and the binary's own have none */
	/*
	 * From an alias's link to its program's. With hard links, an alias is a symlink to that, so
	 * that a program which runs /proc/self/exe again does not get the alias's arguments twice.
	 */
	struct map aliases;
};

/* With tree, each name goes in its own folder and the binary in bin; otherwise all go in flat. */
struct placement placement_make(struct region *region, const struct manifest *manifest, bool tree,
                                const char *flat);

/* The text of a relative symlink at link that leads to target. Both are clean and share a root. */
const char *placement_link_text(struct region *region, const char *link, const char *target);
