#include "account.h"

const struct account *account_list(enum account_kind kind)
{
	static struct buffer texts[2], lists[2];
	struct buffer *list = &lists[kind];

	if (list->data)
		return (const struct account *)list->data;
	file_load(kind == USER ? "/etc/passwd" : "/etc/group", &texts[kind]);
	for (char *rest = text_start(texts[kind].data), *line; (line = strsep(&rest, "\r\n"));) {
		char *fields[4];
		count_t id;

		for (size_t i = 0; i < COUNT(fields); i++)
			fields[i] = strsep(&line, ":");
		if (fields[3] && number_parse(fields[2], UINT_MAX, &id))
			buffer_add(list, &(struct account){ fields[0], id, fields[3] },
			           sizeof(struct account));
	}
	buffer_add(list, &(struct account){ 0 }, sizeof(struct account));
	return (const struct account *)list->data;
}

const struct account *account_find(enum account_kind kind, const char *name, unsigned id)
{
	for (const struct account *account = account_list(kind); account->name; account++)
		if (name ? !strcmp(account->name, name) : account->id == id)
			return account;
	return NULL;
}

const char *account_name(enum account_kind kind, unsigned id, char room[NUMBER_ROOM])
{
	const struct account *account = account_find(kind, NULL, id);

	return account ? account->name : number_text(room, id);
}

unsigned account_id(enum account_kind kind, const char *text)
{
	const struct account *account = account_find(kind, text, 0);
	count_t id;

	if (account)
		return account->id;
	/* An initramfs often has no /etc/passwd. */
	if (!strcmp(text, "root"))
		return 0;
	if (!number_parse(text, UINT_MAX - 1, &id))
		die("unknown %s '%s'", kind == USER ? "user" : "group", text);
	return id;
}
