#include "lib/target.h"

static bool create(const char *source, const char *path)
{
	return !(option['s'] ? symlink(source, path)
	                     : linkat(AT_FDCWD, source, AT_FDCWD, path,
	                              option_last("LP") == 'L' ? AT_SYMLINK_FOLLOW : 0));
}

/* Whether a symbolic link at `target` with this text would name only itself. */
static bool names_itself(const char *text, const char *target, const struct stat *old)
{
	struct buffer path = { 0 };
	struct stat st;

	if (*text != '/')
		target_folder(target, &path);
	buffer_add_text(&path, text);
	bool same = !lstat(path.data, &st) && same_file(&st, old) && st.st_nlink == 1;
	buffer_free(&path);
	return same;
}

/* Whether the link made as `fresh` would take the place of the very file it leads to. */
static bool replaces_itself(const char *source, const char *target, const char *fresh)
{
	struct stat old, link, named;

	if (lstat(target, &old) || lstat(fresh, &link))
		return false;
	/* Another name of the same file may be replaced. `fresh` is itself one of the names. */
	if (same_file(&link, &old))
		return old.st_nlink <= 2 || !strcmp(source, target);
	/* "ln -sf d/f d" meant the source as seen from here, although the link would not. */
	if (option['s'] && (names_itself(source, target, &old) ||
	                    (!option['r'] && !lstat(source, &named) &&
	                     target_is_source(AT_FDCWD, source, &named, &old))))
		return true;
	return target_is_source(AT_FDCWD, fresh, &link, &old);
}

/* The link is made beside the old file and renamed over it, so a failure loses nothing. */
static bool replace(const char *source, const char *target)
{
	struct buffer fresh = { 0 };
	bool done = false;

	target_temporary(target, &fresh);
	if (!create(source, fresh.data)) {
		fail("%s to %s: %m", target, source);
	} else {
		if (replaces_itself(source, target, fresh.data))
			fail("%s and %s are the same file", source, target);
		else
			done = !rename(fresh.data, target) || fail_on(target);
		/* Renaming one name of a file to another leaves both. */
		unlink(fresh.data);
	}
	buffer_free(&fresh);
	return done;
}

/* The path to the source from the target's folder, with all links in both resolved. */
static const char *relative_text(const char *source, const char *target)
{
	static struct buffer text, from, to;
	size_t shared = 0;

	target_folder(target, &text);
	if (!path_resolve(text.data, 'm', &from) || !path_resolve(source, 'm', &to))
		return source;
	/* With a slash after every component, the shared part ends at one. */
	buffer_add_text(&from, from.size > 1 ? "/" : "");
	buffer_add_text(&to, to.size > 1 ? "/" : "");
	for (size_t i = 0; from.data[i] && from.data[i] == to.data[i]; i++)
		if (from.data[i] == '/')
			shared = i + 1;
	text.size = 0;
	for (const char *at = from.data + shared; *at; at++)
		buffer_add_text(&text, *at == '/' ? "../" : "");
	buffer_add_text(&text, to.data + shared);
	if (!text.size)
		return ".";
	text.data[text.size - 1] = '\0';
	return text.data;
}

static bool make_link(const char *source, const char *target)
{
	int rule = option_last("fi");

	if (option['r'])
		source = relative_text(source, target);
	if (!create(source, target)) {
		if (errno != EEXIST || !rule)
			return fail("%s to %s: %m", target, source);
		if ((rule == 'i' && !confirm("replace", target)) || !replace(source, target))
			return false;
	}
	if (option['v'])
		out_format("'%s' %c> '%s'\n", target, option['s'] ? '-' : '=', source);
	return true;
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv,
	                     "f(force)hiLn(no-dereference)Pr(relative)s(symbolic)Tt:v(verbose)",
	                     "[-fhiLnPrsTv] [-t DIRECTORY] SOURCE... [TARGET]");
	if (option['r'] && !option['s'])
		die("-r needs -s");
	char *here[] = { *argv, ".", NULL };
	bool alone = operands_expect(argv, 1, INT_MAX) == 1 && !option_last("Tt");
	bool follow = !option_last("hn") || option['t'];
	option['n'] = 0; /* To target_each it would mean that nothing is ever replaced. */
	target_each(alone ? here : argv, follow ? TARGET_FOLLOW : 0, make_link);
	return finish();
}
