#include "lib/walk.h"

static bool may_remove(const struct visit *file, const char *action)
{
	static int terminal = -1;
	int manner = option_last("fi");

	if (manner)
		return manner == 'f' || confirm(action, file->path);
	if (terminal < 0)
		terminal = isatty(STDIN_FILENO);
	if (terminal && !S_ISLNK(file->st.st_mode) && !file->leaving &&
	    faccessat(file->dir, file->name, W_OK, 0) && errno == EACCES)
		return confirm("remove write-protected", file->path);
	return true;
}

static bool unlink_file(const struct visit *file)
{
	bool folder = S_ISDIR(file->st.st_mode);

	if (unlinkat(file->dir, file->name, folder ? AT_REMOVEDIR : 0))
		return errno == ENOENT && option_last("fi") == 'f';
	if (option['v'])
		out_format("removed %s'%s'\n", folder ? "directory " : "", file->path);
	return true;
}

static bool is_protected(const struct visit *file)
{
	struct stat root;

	if (path_is_dots(file->path))
		return !fail("%s: refusing to remove '.' or '..'", file->path);
	if (!stat("/", &root) && same_file(&root, &file->st))
		return !fail("%s: refusing to remove the root directory", file->path);
	return false;
}

/* The tally counts what stays, so that its folders are not reported as well. */
static bool remove_file(struct visit *file)
{
	bool folder = S_ISDIR(file->st.st_mode);

	if (folder && !file->leaving) {
		if (!option_last("Rrd"))
			return fail("%s: %s", file->path, strerror(EISDIR));
		if (!file->depth && is_protected(file))
			return false;
		if (option_last("Rr")) {
			if (!may_remove(file, "descend into")) {
				file->tally++;
				return false;
			}
			/* An empty folder can be removed even if it cannot be read. */
			return option_last("fi") == 'i' || !unlink_file(file);
		}
	}
	if (!file->tally && may_remove(file, "remove") &&
	    (unlink_file(file) || fail_on(file->path)))
		return false;
	file->tally++;
	return false;
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "d(dir)f(force)iRr(recursive)v(verbose)", "[-dfiRrv] FILE...");
	bool force = option_last("fi") == 'f';
	operands_expect(argv, !force, INT_MAX);
	for (; *argv; argv++)
		walk(*argv, WALK_RECURSE | WALK_TYPE_ONLY | (force ? WALK_MISSING_OK : 0),
		     remove_file);
	return finish();
}
