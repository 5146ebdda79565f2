#include "deploy/install/owner.h"

#include "base/file.h"
#include "deploy/install/placement.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static const struct installed_build foreign;

/* The folder may be /usr/bin, so each file is unmapped at once and its faults are not reported. */
static const struct installed_build *read_build(struct owner *owner, const char *path)
{
	struct region *scratch = region_new();
	const struct manifest *manifest = nullptr;
	const char *problem, *bytes;
	size_t size;
	const struct executable *executable = executable_open(scratch, path, &problem);

	if (executable && (bytes = executable_section(executable, MANIFEST_SECTION, &size)))
		manifest = manifest_decode(owner->region, &(struct diag){}, path, bytes, size);
	region_free(scratch);
	if (!manifest || strcmp(manifest->binary, owner->name) != 0)
		return &foreign;
	struct installed_build *build = REGION_NEW(owner->region, struct installed_build);
	build->manifest = manifest;
	VEC_EACH (name, &manifest->names)
		map_put(owner->region, &build->names, name->name, name);
	VEC_PUSH(owner->region, &owner->builds, build);
	return build;
}

const struct installed_build *owner_find_build(struct owner *owner, const char *path,
                                               const struct stat *status)
{
	const unsigned long long inode[] = { status->st_dev, status->st_ino };

	if (!S_ISREG(status->st_mode))
		return nullptr;
	void **known = map_slot(owner->region, &owner->by_inode, inode, sizeof(inode));
	if (!*known)
		*known = (void *)read_build(owner, path);
	return *known == &foreign ? nullptr : *known;
}

bool owner_leads_to(const struct owner *owner, const char *path, const char *target)
{
	char text[PATH_MAX] = {};

	return readlink(path, text, sizeof(text) - 1) >= 0 &&
	       strcmp(text, placement_link_text(owner->region, path, target)) == 0;
}

bool owner_made_symlink(struct owner *owner, const char *path)
{
	const char *real = path_real(owner->region, path);
	struct stat status;

	if (owner_leads_to(owner, path, owner->path))
		return true;
	const struct installed_build *build =
		owner_leads_to(owner, path, real) && lstat(real, &status) == 0
			? owner_find_build(owner, real, &status)
			: nullptr;
	const struct manifest_name *name =
		build ? map_get(&build->names, path_base(path)) : nullptr;
	return name && name->alias_of && strcmp(name->alias_of, path_base(real)) == 0;
}
