#include "lib/prog.h"

static bool names_here(const char *path)
{
	struct stat named, here;

	if (!path || *path != '/')
		return false;
	for (const char *at = path; (at = strchr(at, '/'));) {
		size_t dots = strspn(++at, ".");

		if ((dots == 1 || dots == 2) && (!at[dots] || at[dots] == '/'))
			return false;
	}
	return !stat(path, &named) && !stat(".", &here) && same_file(&named, &here);
}

int main(int argc, char **argv)
{
	char physical[PATH_MAX];
	const char *path = getenv("PWD");

	(void)argc;
	operands_expect(options_parse(argv, "LP", "[-L | -P]"), 0, 0);
	if (option_last("LP") == 'P' || !names_here(path))
		path = getcwd(physical, sizeof physical);
	if (!path)
		die_on(".");
	out_line(path);
	return finish();
}
