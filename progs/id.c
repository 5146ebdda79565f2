#include "lib/account.h"

static unsigned ids[2][2]; /* By enum account_kind: the real and the effective one. */
static struct buffer groups;

static void add_group(gid_t group)
{
	for (size_t i = 0; i < groups.size / sizeof group; i++)
		if (((gid_t *)groups.data)[i] == group)
			return;
	buffer_add(&groups, &group, sizeof group);
}

static void load_user(const char *name)
{
	const struct account *user = account_find(USER, name, 0);

	if (!user)
		user = account_find(USER, NULL, account_id(USER, name));
	if (!user)
		die("unknown user '%s'", name);
	ids[USER][0] = ids[USER][1] = user->id;
	ids[GROUP][0] = ids[GROUP][1] = number_or_die(user->detail, UINT_MAX);
	add_group(ids[GROUP][0]);
	for (const struct account *group = account_list(GROUP); group->name; group++)
		if (list_has(group->detail, user->name))
			add_group(group->id);
}

static void load_self(void)
{
	ids[USER][0] = getuid();
	ids[USER][1] = geteuid();
	ids[GROUP][0] = getgid();
	ids[GROUP][1] = getegid();
	if (option_last("gu"))
		return;
	add_group(ids[GROUP][!option['G']]);
	add_group(ids[GROUP][1]);
	int count = getgroups(0, NULL);
	gid_t *list = allocate((count + 1) * sizeof *list);
	count = getgroups(count, list);
	for (int i = 0; i < count; i++)
		add_group(list[i]);
	free(list);
}

static void show(const char *label, enum account_kind kind, unsigned id)
{
	bool full = !option_last("Ggu");
	const struct account *account = full || option['n'] ? account_find(kind, NULL, id) : NULL;

	out_text(label);
	if (full || !account)
		out_number(id, 0);
	if (account)
		out_format(full ? "(%s)" : "%s", account->name);
	else if (option['n'])
		fail("%s %u has no name", kind == USER ? "user" : "group", id);
}

static void show_groups(const char *label, const char *separator)
{
	for (size_t i = 0; i < groups.size / sizeof(gid_t); i++)
		show(i ? separator : label, GROUP, ((gid_t *)groups.data)[i]);
}

int main(int argc, char **argv)
{
	(void)argc;
	argv = options_parse(argv, "Ggnru", "[-G | -g | -u] [-nr] [USER]");
	int choices = !!option['G'] + !!option['g'] + !!option['u'];
	if (choices > 1 || (!choices && option_last("nr")))
		usage();
	if (operands_expect(argv, 0, 1))
		load_user(*argv);
	else
		load_self();
	if (option['G']) {
		show_groups("", " ");
	} else if (choices) {
		enum account_kind kind = option['u'] ? USER : GROUP;

		show("", kind, ids[kind][!option['r']]);
	} else {
		show("uid=", USER, ids[USER][0]);
		show(" gid=", GROUP, ids[GROUP][0]);
		if (ids[USER][1] != ids[USER][0])
			show(" euid=", USER, ids[USER][1]);
		if (ids[GROUP][1] != ids[GROUP][0])
			show(" egid=", GROUP, ids[GROUP][1]);
		show_groups(" groups=", ",");
	}
	out_char('\n');
	return finish();
}
