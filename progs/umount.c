#include "lib/mounts.h"

#include <sys/mount.h>

static void release(const char *path, int flags)
{
	struct mounts live;

	mounts_load(MOUNTS_LIVE, &live);
	const struct mount *found = mounts_find(&live, path);
	if (!found || !option['R']) {
		mounts_release(found ? found->target : path, flags, option['r']);
		return;
	}
	for (size_t i = live.count; i--;)
		if (path_is_within(live.items[i].target, found->target) &&
		    !mounts_release(live.items[i].target, flags, option['r']))
			return;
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
