#include "lib/mounts.h"

#include <sys/mount.h>

/* A mount that was moved is listed before the one it now lies in, so one pass is not enough. */
static void release_tree(struct mounts *live, const char *top, int flags)
{
	for (bool progress = true; progress;) {
		progress = false;
		for (size_t i = live->count; i--;) {
			const char *target = live->items[i].target;

			if (path_is_within(target, top) && !umount2(target, flags)) {
				memmove(live->items + i, live->items + i + 1,
				        (--live->count - i) * sizeof *live->items);
				progress = true;
			}
		}
	}
	for (size_t i = live->count; i--;)
		if (path_is_within(live->items[i].target, top) &&
		    !mounts_release(live->items[i].target, flags, option['r']))
			return;
}

static void release(const char *path, int flags)
{
	struct mounts live;

	mounts_load(MOUNTS_LIVE, &live);
	const struct mount *found = mounts_find(&live, path);
	if (found && option['R'])
		release_tree(&live, found->target, flags);
	else
		mounts_release(found ? found->target : path, flags, option['r']);
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "a(all)df(force)l(lazy)nR(recursive)rt:",
	                     "[-dflnRr] DIRECTORY|DEVICE... | -a [-t TYPES]");
	operands_expect(argv, !option['a'], option['a'] ? 0 : INT_MAX);
	int flags = (option['f'] ? MNT_FORCE : 0) | (option['l'] ? MNT_DETACH : 0);
	failure_status = 32;
	if (option['a'])
		mounts_release_all(option_value['t'], flags, option['r']);
	for (; *argv; argv++)
		release(*argv, flags);
	return finish();
}
