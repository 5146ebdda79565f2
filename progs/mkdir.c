#include "lib/mode.h"

static bool make(const char *path, mode_t mode, bool exact)
{
	struct stat st;

	if (mkdir(path, mode)) {
		int error = errno;

		if (option['p'] && !stat(path, &st) && S_ISDIR(st.st_mode))
			return true;
		errno = error;
		return fail_on(path);
	}
	if (option['v'])
		out_format("mkdir: created directory '%s'\n", path);
	/* mkdir(2) ignores the set-ID bits. */
	return !(exact && mode & 06000 && chmod(path, mode)) || fail_on(path);
}

static bool make_parents(char *path, mode_t mask)
{
	const char *last = path_last(path);
	mode_t saved = umask(mask & ~0300);
	bool made = true;

	for (char *at = path + 1; made && at < last; at++) {
		if (*at == '/' && at[-1] != '/') {
			*at = '\0';
			made = make(path, 0777, false);
			*at = '/';
		}
	}
	umask(saved);
	return made;
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "m:(mode)p(parents)v(verbose)", "[-pv] [-m MODE] DIRECTORY...");
	operands_expect(argv, 1, INT_MAX);
	mode_t mask = mode_mask(), mode = mode_option(S_IFDIR | 0777);
	for (; *argv; argv++)
		if (!option['p'] || make_parents(*argv, mask))
			make(*argv, mode, true);
	return finish();
}
