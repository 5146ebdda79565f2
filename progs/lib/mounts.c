#include "mounts.h"
#include "escape.h"

#include <sys/mount.h>

/* Cuts off the next field and decodes its octal escapes. */
static char *field_take(char **line, char *otherwise)
{
	char *field;

	do
		field = strsep(line, " \t");
	while (field && !*field);
	if (!field)
		return otherwise;
	char *to = field;
	for (const char *from = field; *from;) {
		char c = *from++;

		*to++ = c == '\\' && *from >= '0' && *from <= '3' ? escape_scan(&from, 0) : c;
	}
	*to = '\0';
	return field;
}

/* An fstab may say /home/ for what the kernel and the user call /home. */
static char *without_final_slashes(char *path)
{
	for (size_t size = path ? strlen(path) : 0; size > 1 && path[size - 1] == '/';)
		path[--size] = '\0';
	return path;
}

bool mounts_load(const char *path, struct mounts *table)
{
	struct buffer text = { 0 }, list = { 0 };

	*table = (struct mounts){ 0 };
	if (!file_load(path, &text)) {
		buffer_free(&text);
		return false;
	}
	char *rest = text_start(text.data);
	for (char *line; (line = strsep(&rest, "\r\n"));) {
		struct mount entry;

		entry.source = field_take(&line, "#");
		entry.target = without_final_slashes(field_take(&line, NULL));
		entry.type = field_take(&line, "auto");
		entry.options = field_take(&line, "defaults");
		if (*entry.source == '#')
			continue;
		if (entry.target)
			buffer_add(&list, &entry, sizeof entry);
		else
			notice("%s: no mount point for '%s'", path, entry.source);
	}
	*table = (struct mounts){ (struct mount *)list.data, list.size / sizeof(struct mount) };
	return true;
}

const struct mount *mounts_find(const struct mounts *table, const char *path)
{
	const struct mount *by_target = NULL, *by_source = NULL;
	char real[PATH_MAX];

	/* Resolving the path could hang on the very mount that is to be forced off. */
	for (size_t i = table->count; i--;)
		if (!strcmp(table->items[i].target, path))
			return &table->items[i];
	const char *other = realpath(path, real) ? real : path;

	for (size_t i = 0; i < table->count; i++) {
		const struct mount *entry = &table->items[i];

		if (!strcmp(entry->target, other))
			by_target = entry;
		if (!strcmp(entry->source, path) || !strcmp(entry->source, other))
			by_source = entry;
	}
	return by_target ? by_target : by_source;
}

bool mounts_type_passes(const char *type, const char *list)
{
	char negated[64];

	if (!list || strncmp(list, "no", 2) != 0)
		return !list || list_has(list, type);
	snprintf(negated, sizeof negated, "no%s", type);
	return !list_has(list + 2, type) && !list_has(list, negated);
}

bool mounts_release(const char *target, int flags, bool or_read_only)
{
	if (!umount2(target, flags))
		return true;
	if (errno == EINVAL)
		return fail("%s: not mounted", target);
	if (errno != EBUSY || !or_read_only ||
	    mount(NULL, target, NULL, MS_REMOUNT | MS_RDONLY, NULL))
		return fail_on(target);
	notice("%s: busy, so remounted read-only", target);
	return true;
}

void mounts_release_all(const char *types, int flags, bool or_read_only)
{
	struct mounts table;

	if (!mounts_load(MOUNTS_LIVE, &table))
		fail_on(MOUNTS_LIVE);
	for (size_t i = table.count; i--;) {
		const struct mount *entry = &table.items[i];

		if (!mounts_type_passes(entry->type,
		                        types ? types : "noproc,sysfs,devtmpfs,devpts,rootfs"))
			continue;
		if (strcmp(entry->target, "/") != 0)
			mounts_release(entry->target, flags, or_read_only);
		else if (or_read_only && mount(NULL, "/", NULL, MS_REMOUNT | MS_RDONLY, NULL))
			fail_on("/");
	}
}
