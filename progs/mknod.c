#include "lib/mode.h"

#include <sys/sysmacros.h>

static unsigned device_number(const char *text, count_t most)
{
	bool hex = text[0] == '0' && (text[1] | 0x20) == 'x';
	const char *at = text + (hex ? 2 : 0);
	count_t value;

	if (!number_scan(&at, hex ? 16 : *text == '0' ? 8 : 10, &value) || *at || value > most)
		die("invalid device number '%s'", text);
	return value;
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "m:(mode)", "[-m MODE] NAME p | NAME b|c|u MAJOR MINOR");
	operands_expect(argv, 2, 4);
	char type = argv[1][0];
	if (!type || !strchr("bcpu", type))
		die("invalid type '%s'", argv[1]);
	int count = type == 'p' ? 2 : 4;
	operands_expect(argv, count, count);
	/* The kernel has 12 bits for one and 20 for the other. */
	dev_t device = type == 'p' ? 0
	                           : makedev(device_number(argv[2], 0xfff),
	                                     device_number(argv[3], 0xfffff));
	if (mknod(*argv,
	          (type == 'p'   ? S_IFIFO
	           : type == 'b' ? S_IFBLK
	                         : S_IFCHR) |
	                  mode_option(0666),
	          device))
		die_on(*argv);
	return 0;
}
