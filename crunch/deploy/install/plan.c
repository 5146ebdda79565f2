#include "deploy/install/plan.h"

#include "base/file.h"
#include "deploy/install/owner.h"
#include "deploy/install/placement.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

VEC_NAMED(links, struct install_link);

struct planner {
	struct region *region;
	struct diag *diag;
	const struct install_options *options;
	struct install_plan *plan;
	struct owner owner;
	const char *root;
	struct map folders; /* relative folder to its real path */
	struct map missing; /* the folders to make, and their missing parents */
	struct map wanted;  /* the binary and its links */
	struct map scanned;
	const struct installed_build *previous; /* what the binary replaces, if that is known */
	bool has_symlinks;                      /* some name is a symlink already */
	bool forceable;
};

/* Like realpath, but the end of the path may be missing. Null with errno set on failure. */
static const char *real_folder(struct region *region, const char *path)
{
	char real[PATH_MAX];
	struct stat status;

	if (realpath(path, real)) {
		if (file_is_folder(real))
			return region_strdup(region, real);
		errno = ENOTDIR;
		return nullptr;
	}
	if (errno != ENOENT || lstat(path, &status) == 0 || TEXT_IS(path, "", "."))
		return nullptr;
	const char *parent = real_folder(region, path_folder(region, path));
	char *name = region_strdup(region, path);
	while (text_ends_with(name, "/"))
		name[strlen(name) - 1] = '\0';
	if (!parent || TEXT_IS(path_base(name), "."))
		return parent;
	errno = ENOENT;
	return TEXT_IS(path_base(name), "..") ? nullptr
	                                      : path_join(region, parent, path_base(name));
}

/* The real path of a folder of the installation, or null with errno set: EXDEV if outside. */
static const char *find_folder(struct planner *planner, const char *folder)
{
	const char *real = map_get(&planner->folders, folder);

	if (real)
		return real;
	real = real_folder(planner->region, path_join(planner->region, planner->root, folder));
	if (real && !path_is_under(real, planner->root)) {
		errno = EXDEV;
		return nullptr;
	}
	if (real)
		map_put(planner->region, &planner->folders, folder, real);
	return real;
}

/* The real path for a file of the installation, whose folder is added to the plan if missing. */
static const char *locate(struct planner *planner, const char *path)
{
	struct region *region = planner->region;
	const char *folder = path_folder(region, path), *real = find_folder(planner, folder);

	if (!real) {
		int cause = errno;

		diag_error(planner->diag, IN_FILE(path_join(region, planner->root, folder)),
		           "cannot install there: %s",
		           cause == EXDEV ? "a symlink leads outside the install folder"
		                          : strerror(cause));
		return nullptr;
	}
	if (!map_get(&planner->missing, real) && !file_is_folder(real)) {
		words_add(region, &planner->plan->folders, real);
		for (const char *up = real; !file_is_folder(up); up = path_folder(region, up))
			map_put(region, &planner->missing, up, up);
	}
	const char *located = path_join(region, real, path_base(path));
	map_put(region, &planner->wanted, located, located);
	return located;
}

static bool same_inode(const struct stat *one, const struct stat *other)
{
	return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

/* Reports what is in the way at path. Returns whether a file is there, with its status. */
static bool check_target(struct planner *planner, const char *path, struct stat *status)
{
	if (lstat(path, status) != 0) {
		if (errno != ENOENT)
			diag_error(planner->diag, IN_FILE(path), "cannot install there: %m");
		else if (map_get(&planner->missing, path))
			diag_error(planner->diag, IN_FILE(path),
			           "needed both as a name and as a folder");
		return false;
	}
	if (S_ISDIR(status->st_mode) || (S_ISLNK(status->st_mode) && file_is_folder(path))) {
		diag_error(planner->diag, IN_FILE(path), "a folder is in the way");
	} else if (!owner_find_build(&planner->owner, path, status) &&
	           !owner_made_symlink(&planner->owner, path) && !planner->options->force) {
		diag_error(planner->diag, IN_FILE(path), "exists, and does not belong to %s",
		           planner->owner.name);
		planner->forceable = true;
	}
	return true;
}

static bool is_stale(struct planner *planner, const char *folder, const char *name)
{
	const char *path = path_join(planner->region, folder, name);
	const struct installed_build *build;
	struct stat status;

	if (map_get(&planner->wanted, path) || lstat(path, &status) != 0)
		return false;
	if (!S_ISLNK(status.st_mode))
		build = owner_find_build(&planner->owner, path, &status);
	else if (!owner_made_symlink(&planner->owner, path))
		return false;
	else if (!(build = planner->previous))
		/* The binary was rebuilt in place, and its old names are lost. */
		return planner->plan->in_place &&
		       (planner->has_symlinks || planner->options->symlinks);
	/* A backup copy, or a link under a name of the user's, is in no manifest. */
	const struct manifest_name *listed = build ? map_get(&build->names, name) : nullptr;
	if (!listed || listed->hidden)
		return false;
	const char *home = find_folder(planner, planner->options->tree ? listed->folder : "");
	return home && strcmp(home, folder) == 0;
}

static void scan_folder(struct planner *planner, const char *folder)
{
	const char *real = find_folder(planner, folder);
	struct dirent **entries;

	if (!real || map_get(&planner->scanned, real))
		return;
	map_put(planner->region, &planner->scanned, real, real);
	int count = scandir(real, &entries, nullptr, alphasort);
	if (count < 0) {
		if (errno != ENOENT)
			diag_warning(planner->diag, IN_FILE(real),
			             "cannot look for stale names: %m");
		return;
	}
	for (int i = 0; i < count; i++) {
		if (is_stale(planner, real, entries[i]->d_name))
			words_add(planner->region, &planner->plan->stale,
			          path_join(planner->region, real, entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
}

static void find_stale(struct planner *planner)
{
	static const char *const usual[] = { "bin", "sbin", "usr/bin", "usr/sbin" };

	scan_folder(planner, "");
	if (!planner->options->tree)
		return;
	for (size_t i = 0; i < COUNT_OF(usual); i++)
		scan_folder(planner, usual[i]);
	/* A scan may meet more builds. */
	for (size_t i = 0; i < planner->owner.builds.count; i++) {
		const struct manifest *manifest = planner->owner.builds.items[i]->manifest;

		VEC_EACH (name, &manifest->names)
			scan_folder(planner, name->folder);
	}
}

static void plan_files(struct planner *planner, const struct links *links)
{
	const struct install_options *options = planner->options;
	struct install_plan *plan = planner->plan;
	struct stat source = {}, status;

	if (check_target(planner, plan->binary, &status)) {
		plan->in_place =
			stat(options->binary, &source) == 0 && same_inode(&source, &status);
		if (!plan->in_place)
			planner->previous =
				owner_find_build(&planner->owner, plan->binary, &status);
	}
	VEC_EACH (link, links) {
		bool exists = check_target(planner, link->path, &status);
		bool is_made = link->symbolic
		                       ? owner_leads_to(&planner->owner, link->path, link->target)
		                       : exists && plan->in_place && same_inode(&source, &status);

		planner->has_symlinks |= owner_leads_to(&planner->owner, link->path, plan->binary);
		if (!is_made)
			VEC_PUSH(planner->region, &plan->links, *link);
	}
}

struct install_plan *plan_installation(struct region *region, struct diag *diag,
                                       const struct manifest *manifest,
                                       const struct install_options *options)
{
	struct install_plan *plan = REGION_NEW(region, struct install_plan);
	struct planner planner = {
		.region = region, .diag = diag, .options = options, .plan = plan
	};
	const struct placement placement = placement_make(region, manifest, options->tree, "");
	const unsigned errors = diag->errors;
	struct links links = {};

	planner.root = real_folder(region, options->folder);
	if (!planner.root) {
		diag_error(diag, IN_FILE(options->folder), "cannot install there: %m");
		return nullptr;
	}
	plan->binary = locate(&planner, placement.binary);
	for (size_t i = 0; diag->errors == errors && i < placement.links.count; i++) {
		const char *link = placement.links.items[i];
		const char *program =
			options->symlinks ? nullptr : map_get(&placement.aliases, link);

		VEC_PUSH(region, &links,
		         (struct install_link){ locate(&planner, link),
		                                program ? locate(&planner, program) : plan->binary,
		                                program || options->symlinks });
	}
	if (diag->errors != errors)
		return nullptr;
	planner.owner =
		(struct owner){ .region = region, .name = manifest->binary, .path = plan->binary };
	plan_files(&planner, &links);
	if (diag->errors != errors) {
		diag_note(diag, "nothing was changed%s",
		          planner.forceable ? "; to replace others' files, add --force" : "");
		return nullptr;
	}
	find_stale(&planner);
	return plan;
}
