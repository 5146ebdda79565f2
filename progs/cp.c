#include "lib/copy.h"
#include "lib/target.h"
#include "lib/walk.h"

static struct copy_rules rules;

static bool copy(const char *source, const char *target)
{
	return copy_tree(source, target, target, &rules);
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "a(archive)df(force)HiLlnPpRr(recursive)sTt:uv(verbose)x",
	                     "[-adfHiLlnPpRrsTuvx] [-t DIRECTORY] SOURCE... TARGET");
	bool recurse = option_last("aRr");
	option['P'] = option[option_last("adP")];
	rules = (struct copy_rules){
		.walk_flags = (recurse ? WALK_RECURSE : 0) | (option['x'] ? WALK_ONE_DEVICE : 0) |
		              walk_follow_options(recurse ? 0 : WALK_FOLLOW),
		.preserve = option_last("ap"),
		.hard_links = option_last("ad"),
		.attributes = option['a'],
		.force = option['f'],
		.link = option['l'],
		.symlink = option['s'],
		.verbose = option['v'],
	};
	target_each(argv, true, copy);
	return finish();
}
