#include "owner.h"
#include "walk.h"

static unsigned new_user, new_group;

static bool change(struct visit *file)
{
	/* A folder is changed last, so that its new owner cannot steer the walk. */
	if (option['R'] && S_ISDIR(file->st.st_mode) && !file->leaving)
		return true;
	if (fchownat(file->dir, file->name, new_user, new_group,
	             file->followed && !option['h'] ? 0 : AT_SYMLINK_NOFOLLOW))
		fail_on_unless(option['f'], file->path);
	else if (option['v'])
		out_format("changed ownership of '%s'\n", file->path);
	return true;
}

void owner_change(char **paths, unsigned user, unsigned group)
{
	int flags = option['R']   ? WALK_RECURSE | walk_follow_options(0)
	            : option['h'] ? 0
	                          : WALK_FOLLOW_TOP;

	new_user = user;
	new_group = group;
	for (; *paths; paths++)
		walk(*paths, flags | WALK_TYPE_ONLY | (option['f'] ? WALK_SILENT : 0), change);
}
