#include "lib/inodes.h"
#include "lib/walk.h"

static count_t deepest = COUNT_MAX;
static bool may_repeat; /* Any file, not only one with several names, can be met twice. */

static void show(count_t bytes, const char *path)
{
	int scale = option_last("bhkm");
	count_t unit = scale == 'b' ? 1 : scale == 'm' ? 1 << 20 : 1 << 10;
	char room[NUMBER_ROOM];

	out_text(scale == 'h' ? number_human(room, bytes)
	                      : number_text(room, (bytes + unit - 1) / unit));
	out_char('\t');
	out_line(path);
}

static bool add_up(struct visit *file)
{
	static struct inodes seen;
	static dev_t device;
	const struct stat *st = &file->st;
	bool folder = S_ISDIR(st->st_mode);

	if (!file->leaving) {
		if (!file->depth)
			device = st->st_dev;
		if (option['x'] && st->st_dev != device)
			return false;
		if (!option['l'] && (may_repeat || (!folder && st->st_nlink > 1))) {
			if (inodes_get(&seen, st))
				return false;
			inodes_put(&seen, st, &seen);
		}
		file->tally =
			option_last("Ab") ? (count_t)st->st_size : (count_t)st->st_blocks * 512;
	}
	if (file->depth <= deepest && (folder ? file->leaving : option['a'] || !file->depth))
		show(file->tally, file->path);
	return true;
}

int main(int argc, char **argv)
{
	count_t total = 0;

	(void)argc;
	argv = options_parse(argv, "A(apparent-size)abcd:(max-depth)Hh(human-readable)kLlmPsx",
	                     "[-AabcHhkLlmPsx] [-d DEPTH] [FILE...]");
	if (option['a'] && option['s'])
		die("-a and -s exclude each other");
	if (option_last("ds"))
		deepest = option['s'] ? 0 : number_or_die(option_value['d'], COUNT_MAX);
	argv = operands_or(argv, ".");
	int follow = walk_follow_options(0);
	may_repeat = argv[1] || follow == WALK_FOLLOW;
	for (; *argv; argv++)
		total += walk(*argv, WALK_RECURSE | follow, add_up);
	if (option['c'])
		show(total, "total");
	return finish();
}
