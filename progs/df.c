#include "lib/mounts.h"

#include <sys/statvfs.h>

enum column { SOURCE, TYPE, TOTAL, USED, FREE, SHARE, TARGET, COLUMNS };

struct row {
	const char *cells[COLUMNS];
	char rooms[COLUMNS][NUMBER_ROOM];
	dev_t device;
};

static struct buffer rows;

static const char *amount_text(char room[NUMBER_ROOM], count_t amount, count_t size)
{
	count_t unit = option['i'] ? 1 : option_last("hkm") == 'm' ? 1 << 20 : 1 << 10;

	if (option_last("hkm") == 'h')
		return number_human(room, amount * size);
	return number_text(room, (amount * size + unit - 1) / unit);
}

static void add_row(const struct mount *entry, const struct statvfs *fs, dev_t device)
{
	struct row *row = allocate(sizeof *row);
	bool inodes = option['i'];
	count_t total = inodes ? fs->f_files : fs->f_blocks;
	count_t used = total - (inodes ? fs->f_ffree : fs->f_bfree);
	count_t amounts[] = { total, used, inodes ? fs->f_ffree : fs->f_bavail };
	count_t usable = used + amounts[2];

	*row = (struct row){ .cells = { entry->source, entry->type, [SHARE] = "-", entry->target },
		             .device = device };
	for (int i = TOTAL; i <= FREE; i++)
		row->cells[i] =
			amount_text(row->rooms[i], amounts[i - TOTAL], inodes ? 1 : fs->f_frsize);
	if (usable) {
		snprintf(row->rooms[SHARE], NUMBER_ROOM, "%llu%%",
		         (used * 100 + usable - 1) / usable);
		row->cells[SHARE] = row->rooms[SHARE];
	}
	buffer_add(&rows, &row, sizeof row);
}

static void add_heading(void)
{
	static struct row heading = { .cells = { "Filesystem", "Type", "Inodes", "IUsed", "IFree",
		                                 "IUse%", "Mounted on" } };
	const char **cells = heading.cells;
	int unit = option_last("hkm");

	if (!option['i']) {
		bool portable = option['P'] && unit != 'h';

		cells[TOTAL] = unit == 'h'   ? "Size"
		               : unit == 'm' ? (portable ? "1048576-blocks" : "1M-blocks")
		               : portable    ? "1024-blocks"
		                             : "1K-blocks";
		cells[USED] = "Used";
		cells[FREE] = unit == 'h' ? "Avail" : "Available";
		cells[SHARE] = portable ? "Capacity" : "Use%";
	}
	buffer_add(&rows, &(struct row *){ &heading }, sizeof(struct row *));
}

static bool is_listed(dev_t device)
{
	for (size_t i = 1; i < rows.size / sizeof(struct row *); i++)
		if (((struct row **)rows.data)[i]->device == device)
			return true;
	return false;
}

static void add_all(const struct mounts *live)
{
	for (size_t i = 0; i < live->count; i++) {
		const struct mount *entry = &live->items[i];
		bool covered = false;
		struct statvfs fs;
		struct stat st;

		for (size_t later = i + 1; later < live->count; later++)
			covered |= !strcmp(live->items[later].target, entry->target);
		if (covered || !mounts_type_passes(entry->type, option_value['t']) ||
		    stat(entry->target, &st) || statvfs(entry->target, &fs))
			continue;
		if (option['a'] || (fs.f_blocks && !is_listed(st.st_dev)))
			add_row(entry, &fs, st.st_dev);
	}
}

static void add_path(const struct mounts *live, const char *path)
{
	static const struct mount unknown = { "-", "-", "-", "" };
	const struct mount *best = &unknown, *device;
	char real[PATH_MAX];
	struct statvfs fs;
	struct stat st;

	if (stat(path, &st) || !realpath(path, real)) {
		fail_on(path);
		return;
	}
	device = S_ISBLK(st.st_mode) ? mounts_find(live, path) : NULL;
	if (device) {
		best = device;
		path = device->target;
	} else {
		for (size_t i = 0; i < live->count; i++)
			if (path_is_within(real, live->items[i].target) &&
			    strlen(live->items[i].target) >= strlen(best->target))
				best = &live->items[i];
	}
	if (statvfs(path, &fs))
		fail_on(path);
	else if (mounts_type_passes(best->type, option_value['t']))
		add_row(best, &fs, st.st_dev);
}

static void show_rows(void)
{
	int widths[COLUMNS] = { 14, 4, 5, 5, 5, 4 };
	struct row **list = (struct row **)rows.data;
	size_t count = rows.size / sizeof *list;

	for (size_t i = 0; i < count; i++)
		for (int column = 0; column < TARGET; column++)
			if ((int)strlen(list[i]->cells[column]) > widths[column])
				widths[column] = strlen(list[i]->cells[column]);
	for (size_t i = 0; i < count; i++) {
		for (int column = 0; column < COLUMNS; column++) {
			if (column == TYPE && !option['T'])
				continue;
			out_padded(list[i]->cells[column],
			           column <= TYPE ? -widths[column] : widths[column]);
			out_char(column == TARGET ? '\n' : ' ');
		}
	}
}

int main(int argc, char **argv)
{
	struct mounts live;

	(void)argc;
	argv = options_parse(argv, "ah(human-readable)ikmPTt:", "[-ahikmPT] [-t TYPES] [FILE...]");
	if (!mounts_load(MOUNTS_LIVE, &live) && !*argv)
		die_on(MOUNTS_LIVE);
	add_heading();
	if (!*argv)
		add_all(&live);
	for (; *argv; argv++)
		add_path(&live, *argv);
	if (rows.size > sizeof(struct row *))
		show_rows();
	else if (!failure_count)
		fail("no file system to show");
	return finish();
}
