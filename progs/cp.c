#include "lib/copy.h"
#include "lib/target.h"
#include "lib/walk.h"

/* The options that have no letter, as main numbers them. */
enum { PRESERVE = 1, PARENTS, REMOVE_DESTINATION };

static struct copy_rules rules;

static void take_option(int letter, char *value)
{
	if (letter == 'a')
		rules.keep = KEEP_ALL;
	else if (letter == 'd')
		rules.keep |= KEEP_LINKS;
	else if (letter == 'p' || (letter == PRESERVE && !value))
		rules.keep |= KEEP_STATUS;
	for (char *word; letter == PRESERVE && (word = strsep(&value, ","));) {
		int kept = 1 << option_choice(word, "mode,ownership,timestamps,links,xattr,all");

		rules.keep |= kept > KEEP_ALL ? KEEP_ALL : kept;
	}
}

static bool copy(const char *source, const char *target)
{
	return option[PARENTS] ? copy_with_parents(source, target, &rules)
	                       : copy_tree(source, target, target, &rules);
}

int main(int argc, char **argv)
{
	(void)argc;
	option_hook = take_option;
	argv = options_parse(argv,
	                     "a(archive)df(force)Hi(interactive)L(dereference)l(link)n(no-clobber)"
	                     "P(no-dereference)pRr(recursive)s(symbolic-link)T(no-target-directory)"
	                     "t:(target-directory)u(update)v(verbose)x(one-file-system)"
	                     "\1::(preserve)\2(parents)\3(remove-destination)",
	                     "[-adfHiLlnPpRrsTuvx] [--preserve[=LIST]] [--parents] "
	                     "[--remove-destination] [-t DIRECTORY] SOURCE... TARGET");
	if (option['l'] && option['s'])
		die("-l and -s exclude each other");
	bool recurse = option_last("aRr");
	option['P'] = option[option_last("adP")];
	rules.walk_flags = (recurse ? WALK_RECURSE : 0) | (option['x'] ? WALK_ONE_DEVICE : 0) |
	                   walk_follow_options(recurse && !option['l'] ? 0 : WALK_FOLLOW);
	rules.remove_first = option[REMOVE_DESTINATION];
	rules.force = option['f'];
	rules.link = option['l'];
	rules.symlink = option['s'];
	rules.verbose = option['v'];
	target_each(argv, TARGET_FOLLOW | (option[PARENTS] ? TARGET_PARENTS : 0), copy);
	return finish();
}
