#include "lib/prog.h"

#include <sys/utsname.h>

int main(int argc, char **argv)
{
	static const char letters[] = "snrvmpio";
	struct utsname system;
	const char *values[] = { system.sysname, system.nodename, system.release, system.version,
		                 system.machine, "unknown",       "unknown",      "Linux" };
	const char *separator = "";

	(void)argc;
	operands_expect(options_parse(argv, "a(all)imnoprsv", "[-aimnoprsv]"), 0, 0);
	if (uname(&system))
		die("%m");
	option['s'] |= !option_last(letters);
	for (size_t i = 0; i < COUNT(values); i++) {
		if (option['a'] ? i < 5 : option[(int)letters[i]]) {
			out_text(separator);
			out_text(values[i]);
			separator = " ";
		}
	}
	out_char('\n');
	return finish();
}
