/* A build is one way of linking a config's programs, or somebody else's programs of those names. */
#pragma once

#include "base/map.h"
#include "builds/maker.h"

enum build_kind {
	CRUNCHED,
	HUGE_PAGE, /* the same file, with its code in a huge page */
	NO_ARENA,
	NO_ORDER,
	CLASSIC,
	CLASSIC_HUGE,
	STATIC,
	STATIC_ARENA,
	DYNAMIC,
	PEER,
};
extern const char *const build_names[PEER + 1]; /* ends with null */

/* What answers to one of the config's names. */
struct build_entry {
	const struct config_name *name;
	const char *file;
	/* The program to give the name's leading arguments to, if the file does not know them. */
	const char *wrapped;
};

struct build {
	const char *name;
	enum build_kind kind;
	bool stopped; /* exits with STOP_STATUS in place of running main */

	const char *box; /* the one file that holds every program, or null */
	VEC(struct build_entry) entries;
	struct map by_name;
	const char *problem; /* why some or all of the entries are missing, or null */

	const char *folder; /* once staged, it holds a file or a link for each entry */
	struct words staged_files;
};

static inline bool build_wants_huge_page(const struct build *build)
{
	return build->kind == HUGE_PAGE || build->kind == CLASSIC_HUGE;
}

/* Makes a build of which name, kind and stopped are set. False only for an error it reported. */
[[nodiscard]] bool build_make(const struct maker *maker, struct build *build);
/* Fills in a peer from a multicall binary or a folder of programs. */
[[nodiscard]] bool build_adopt(const struct maker *maker, struct build *build, const char *path);

const struct build_entry *build_find(const struct build *build, const char *name);
/* The entry's file with its symbols, made if need be; failing that, the file itself. */
const char *build_twin(const struct maker *maker, const struct build *build,
                       const struct build_entry *entry);

/* What its folder is called, among the made files and on the stage. */
const char *build_folder_name(struct region *region, const struct build *build);
#define STOPPED_SUFFIX ".stopped"

/* For the makers of builds. */
void build_add(const struct maker *maker, struct build *build, const struct config_name *name,
               const char *file);
