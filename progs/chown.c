#include "lib/owner.h"

static unsigned login_group(const char *name)
{
	const struct account *user = account_find(USER, name, 0);

	if (!user && strcmp(name, "root") != 0)
		die("user '%s' has no login group", name);
	return user ? number_or_die(user->detail, UINT_MAX) : 0;
}

int main(int argc, char **argv)
{
	unsigned user = OWNER_UNCHANGED, group = OWNER_UNCHANGED;

	(void)argc;
	argv = options_parse(argv, OWNER_OPTIONS, "[-fHhLPRv] [USER][:[GROUP]] FILE...");
	operands_expect(argv, 2, INT_MAX);
	char *group_name = *argv, *user_name = strsep(&group_name, ":");
	if (*user_name)
		user = account_id(USER, user_name);
	if (group_name && *group_name)
		group = account_id(GROUP, group_name);
	else if (group_name && *user_name)
		group = login_group(user_name);
	owner_change(argv + 1, user, group);
	return finish();
}
