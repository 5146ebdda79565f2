#include "lib/boot.h"

#include <sys/wait.h>

/* Looks from inside the new root, where absolute links lead elsewhere. */
static bool init_is_runnable(const char *root, const char *init)
{
	struct stat st;
	int status;
	pid_t child = fork();

	if (!child) {
		if (chroot(root) || chdir("/") || stat(init, &st) || access(init, X_OK))
			die("%s in %s: %m", init, root);
		if (!S_ISREG(st.st_mode))
			die("%s in %s: not a program", init, root);
		_exit(0);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		die_on("fork");
	return status == 0;
}

static void ask_init(char **operands)
{
	enum { PATIENCE_SECONDS = 30 };
	int fd = output_open(AT_FDCWD, SWITCH_REQUEST, O_WRONLY | O_TRUNC, 0);

	if (fd < 0)
		die("must be process 1, or run under the bundled init");
	for (; *operands; operands++)
		if (!write_all(fd, *operands, strlen(*operands) + 1))
			die_on(SWITCH_REQUEST);
	if (close(fd) || kill(1, SIGNAL_SWITCH))
		die_on("init");
	sleep(PATIENCE_SECONDS);
	fail("init did not answer");
}

int main(int argc, char **argv)
{
	char root[PATH_MAX];

	(void)argc;
	argv = options_parse(argv, "+", "NEW_ROOT INIT [ARGUMENT...]");
	operands_expect(argv, 2, INT_MAX);
	if (!realpath(argv[0], root))
		die_on(argv[0]);
	if (!boot_in_initramfs())
		die("the root is not an initramfs; use chroot");
	if (!boot_is_mounted(root))
		die("%s: not a mount point", argv[0]);
	if (!init_is_runnable(root, argv[1]))
		return 1;
	argv[0] = root;
	if (getpid() == 1)
		boot_switch_root(argv);
	else
		ask_init(argv);
	return 1;
}
