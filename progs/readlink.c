#include "lib/prog.h"

int main(int argc, char **argv)
{
	static struct buffer result;

	(void)argc;
	argv = options_parse(argv, "ef(canonicalize)mnqsv", "[-efmnqsv] FILE...");
	bool several = operands_expect(argv, 1, INT_MAX) > 1;
	int rule = option_last("efm");
	for (; *argv; argv++) {
		if (rule ? path_resolve(*argv, rule, &result)
		         : link_load(AT_FDCWD, *argv, &result)) {
			out_text(result.data);
			if (several || !option['n'])
				out_char('\n');
		} else {
			fail_on_unless(option_last("qsv") != 'v', *argv);
		}
	}
	return finish();
}
