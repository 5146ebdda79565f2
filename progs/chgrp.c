#include "lib/owner.h"

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, OWNER_OPTIONS, "[-fHhLPRv] GROUP FILE...");
	operands_expect(argv, 2, INT_MAX);
	owner_change(argv + 1, OWNER_UNCHANGED, account_id(GROUP, *argv));
	return finish();
}
