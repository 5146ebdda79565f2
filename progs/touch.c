#include "lib/when.h"

static void touch(const char *path, const struct timespec *times)
{
	if (!strcmp(path, "-")) {
		if (futimens(STDOUT_FILENO, times))
			fail_on(path);
		return;
	}
	if (!utimensat(AT_FDCWD, path, times, option['h'] ? AT_SYMLINK_NOFOLLOW : 0) ||
	    (errno == ENOENT && option['c']))
		return;
	int fd = errno == ENOENT && !option['h']
	                 ? output_open(AT_FDCWD, path, O_WRONLY | O_CREAT | O_NONBLOCK, 0666)
	                 : -1;
	bool done = fd >= 0 && !futimens(fd, times);
	if ((fd >= 0 && close(fd)) || !done)
		fail_on(path);
}

int main(int argc, char **argv)
{
	struct timespec times[2] = { { .tv_nsec = UTIME_NOW }, { .tv_nsec = UTIME_NOW } };
	struct stat st;

	(void)argc;
	argv = options_parse(argv, "ac(no-create)d:(date)fhmr:(reference)t:",
	                     "[-achm] [-r FILE] [-d DATE | -t [[CC]YY]MMDDhhmm[.ss]] FILE...");
	operands_expect(argv, 1, INT_MAX);
	if (option['t'] && option_last("dr"))
		die("-t excludes -d and -r");
	if (option['r']) {
		if (fstatat(AT_FDCWD, option_value['r'], &st,
		            option['h'] ? AT_SYMLINK_NOFOLLOW : 0))
			die_on(option_value['r']);
		times[0] = st.st_atim;
		times[1] = st.st_mtim;
	}
	for (int i = 0; i < 2; i++) {
		if (option['t'])
			times[i] = when_parse_digits(option_value['t'], false);
		else if (option['d'])
			times[i] =
				when_parse(option_value['d'], option['r'] ? times[i] : when_now());
		if (option_last("am") && !option[i ? 'm' : 'a'])
			times[i].tv_nsec = UTIME_OMIT;
	}
	for (; *argv; argv++)
		touch(*argv, times);
	return finish();
}
