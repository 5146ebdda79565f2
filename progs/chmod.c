#include "lib/mode.h"
#include "lib/walk.h"

static const char *mode_text;
static mode_t mask;

static bool change_mode(struct visit *file)
{
	mode_t old = file->st.st_mode;

	if (file->leaving || S_ISLNK(old))
		return true;
	mode_t mode = mode_apply(mode_text, old, mask);
	if (fchmodat(file->dir, file->name, mode, 0))
		fail_on_unless(option['f'], file->path);
	else if (option['v'] || (option['c'] && mode != (old & 07777)))
		out_format("mode of '%s' is now %04o\n", file->path, (unsigned)mode);
	return true;
}

int main(int argc, char **argv)
{
	/* A mode such as -x is taken out before it can pass for options. */
	for (int i = 1; i < argc && !mode_text && strcmp(argv[i], "--") != 0; i++) {
		if (argv[i][0] == '-' && argv[i][1] && strchr("rwxXstugo", argv[i][1])) {
			mode_text = argv[i];
			memmove(argv + i, argv + i + 1, (argc - i) * sizeof *argv);
		}
	}
	argv = options_parse(argv, "cfR(recursive)v", "[-cfRv] MODE FILE...");
	operands_expect(argv, mode_text ? 1 : 2, INT_MAX);
	if (!mode_text)
		mode_text = *argv++;
	mask = mode_mask();
	mode_apply(mode_text, 0, mask);
	for (; *argv; argv++)
		walk(*argv,
		     WALK_FOLLOW_TOP | (option['R'] ? WALK_RECURSE : 0) |
		             (option['f'] ? WALK_SILENT : 0),
		     change_mode);
	return finish();
}
