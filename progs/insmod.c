#include "lib/prog.h"

#include <sys/syscall.h>

enum { MODULE_COMPRESSED = 4 };

int main(int argc, char **argv)
{
	struct buffer parameters = { 0 }, image = { 0 };
	char magic[4];

	(void)argc;
	argv = options_parse(argv, "+", "FILE [PARAMETER=VALUE...]");
	operands_expect(argv, 1, INT_MAX);
	buffer_add_text(&parameters, "");
	for (char **word = argv + 1; *word; word++) {
		buffer_add_text(&parameters, *word);
		buffer_add_text(&parameters, word[1] ? " " : "");
	}
	int fd = open(*argv, O_RDONLY);
	if (fd < 0)
		die_on(*argv);
	bool plain = pread(fd, magic, 4, 0) == 4 && !memcmp(magic, "\177ELF", 4);
	if (!syscall(SYS_finit_module, fd, parameters.data, plain ? 0 : MODULE_COMPRESSED))
		return 0;
	if (errno == ENOSYS && file_load(*argv, &image) &&
	    !syscall(SYS_init_module, image.data, image.size, parameters.data))
		return 0;
	if (errno == EEXIST)
		die("%s: already loaded", *argv);
	if (errno == ENOENT)
		die("%s: needs a module that is not loaded; see dmesg", *argv);
	if (!plain && (errno == EINVAL || errno == EOPNOTSUPP))
		die("%s: not a module, or compressed in a way this kernel cannot read", *argv);
	die_on(*argv);
}
