/* Which files ls lists, and in what order. lib/show.c prints them. */
#include "lib/show.h"
#include "lib/trail.h"

/* A folder that waits to be listed. */
struct pending {
	char *name;
	size_t depth;
};

static struct trail trail;
static struct buffer stack;
static bool need_status, printed, serious;
static int sort_key;

static int compare(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;
	int order = 0;

	if (sort_key == 't')
		order = time_compare(entry_time(b), entry_time(a));
	else if (sort_key == 'S')
		order = (a->st->st_size < b->st->st_size) - (a->st->st_size > b->st->st_size);
	if (!order)
		order = strcmp(a->name, b->name);
	return option['r'] ? -order : order;
}

/* Merge sort: musl's qsort takes several times as long on a large folder. */
static void sort(struct entry *entries, struct entry *spare, size_t count)
{
	size_t half = count / 2;

	if (!half)
		return;
	sort(entries, spare, half);
	sort(entries + half, spare, count - half);
	for (size_t i = 0; i < half; i++)
		spare[i] = entries[i];
	for (size_t left = 0, right = half, out = 0; left < half; out++)
		if (right < count && compare(&entries[right], &spare[left]) < 0)
			entries[out] = entries[right++];
		else
			entries[out] = spare[left++];
}

static struct entry *sorted(struct buffer *list, size_t *count)
{
	struct entry *spare = buffer_reserve(list, list->size / 2);

	*count = list->size / sizeof *spare;
	if (sort_key != 'f' && sort_key != 'U')
		sort((struct entry *)list->data, spare, *count);
	return (struct entry *)list->data;
}

static void add_entry(struct buffer *list, const char *name, const struct stat *st)
{
	struct entry entry = { name, NULL, st->st_mode };

	if (need_status) {
		entry.st = allocate(sizeof *st);
		*entry.st = *st;
	}
	buffer_add(list, &entry, sizeof entry);
}

static void free_entries(struct buffer *list)
{
	for (size_t i = 0; need_status && i < list->size / sizeof(struct entry); i++)
		free(((struct entry *)list->data)[i].st);
	buffer_free(list);
}

static bool is_hidden(const char *name)
{
	int rule = option_last("Aaf");

	return name[0] == '.' && (!rule || (rule == 'A' && path_is_dots(name)));
}

/* Trouble below an operand gives status 1, and with an operand 2. */
static void fail_at(const char *path, bool operand)
{
	serious |= operand;
	fail_on(path);
}

static void read_folder(struct buffer *listing, struct buffer *list)
{
	int dir = trail_dir(&trail);
	bool follow = option_last("HL") == 'L', need_type = option_last("FpR");
	size_t offset = 0;

	if (!listing_load(dir, listing))
		fail_at(trail.path.data, trail.depth == 1);
	for (const struct listed *listed; (listed = listing_next(listing, &offset));) {
		struct stat st;

		if (is_hidden(listed->name))
			continue;
		st.st_mode = DTTOIF(listed->type);
		bool unsure = listed->type == DT_UNKNOWN || (follow && listed->type == DT_LNK) ||
		              (option['F'] && listed->type == DT_REG);
		if ((need_status || (need_type && unsure)) &&
		    fstatat(dir, listed->name, &st, follow ? 0 : AT_SYMLINK_NOFOLLOW)) {
			/* The name is still listed: on a damaged disk it may be all there is. */
			trail_select(&trail, listed->name);
			fail_at(trail.path.data, false);
			st = (struct stat){ .st_mode = DTTOIF(listed->type) };
		}
		add_entry(list, listed->name, &st);
	}
}

static void list_folder(const char *name, bool heading)
{
	uint64_t first_listing[192];
	struct entry first_entries[24];
	struct buffer listing = BUFFER_ON(first_listing), list = BUFFER_ON(first_entries);
	size_t count;

	trail_select(&trail, name);
	if (!trail_enter(&trail, trail.depth && option_last("HL") != 'L' ? O_NOFOLLOW : 0)) {
		fail_at(trail.path.data, !trail.depth || errno == ELOOP);
		return;
	}
	if (heading) {
		if (printed)
			out_char('\n');
		show_name(trail.path.data);
		out_line(":");
	}
	printed = true;
	read_folder(&listing, &list);
	struct entry *entries = sorted(&list, &count);
	show_total(entries, count);
	show_entries(trail_dir(&trail), entries, count, count);
	while (option['R'] && count--) {
		const char *child = entries[count].name;

		if (S_ISDIR(entries[count].mode) && !path_is_dots(child)) {
			struct buffer copy = { 0 };

			buffer_add_text(&copy, child);
			buffer_add(&stack, &(struct pending){ copy.data, trail.depth },
			           sizeof(struct pending));
		}
	}
	free_entries(&list);
	buffer_free(&listing);
}

static void list_tree(const char *path, bool heading)
{
	list_folder(path, heading);
	while (stack.size) {
		stack.size -= sizeof(struct pending);
		struct pending next = *(struct pending *)(stack.data + stack.size);
		while (trail.depth > next.depth)
			trail_leave(&trail);
		list_folder(next.name, true);
		free(next.name);
	}
	while (trail.depth)
		trail_leave(&trail);
}

static bool operand_status(const char *path, struct stat *st)
{
	if (option_last("HL"))
		return !stat(path, st);
	if (!option_last("dF") && !show_is_long() && !stat(path, st) && S_ISDIR(st->st_mode))
		return true;
	return !lstat(path, st);
}

int main(int argc, char **argv)
{
	static char first_path[128];
	static uint64_t first_levels[8];
	struct entry first_files[4], first_folders[4];
	struct buffer files = BUFFER_ON(first_files), folders = BUFFER_ON(first_folders);
	size_t file_count, folder_count;

	(void)argc;
	trail.path = BUFFER_ON(first_path);
	trail.levels = BUFFER_ON(first_levels);
	failure_status = 2;
	argv = options_parse(
		argv,
		"1A(almost-all)a(all)Ccd(directory)F(classify)fgHh(human-readable)i(inode)kLlmnopq"
		"R(recursive)r(reverse)SstUux\1::(color)\2(full-time)",
		"[-1AaCcdFfgHhikLlmnopqRrSstUux] [--color[=WHEN]] [--full-time] [FILE...]");
	show_start();
	sort_key = option_last("fStU");
	if (!sort_key && option_last("cu") && !show_is_long())
		sort_key = 't';
	need_status = show_needs_status() || option_last("St") || sort_key == 't';
	argv = operands_or(argv, ".");
	for (char **path = argv; *path; path++) {
		struct stat st;

		if (operand_status(*path, &st))
			add_entry(S_ISDIR(st.st_mode) && !option['d'] ? &folders : &files, *path,
			          &st);
		else
			fail_at(*path, true);
	}
	sorted(&files, &file_count);
	struct entry *entries = sorted(&folders, &folder_count);
	buffer_add(&files, entries, folders.size);
	show_entries(AT_FDCWD, (struct entry *)files.data, file_count, file_count + folder_count);
	printed = file_count;
	for (size_t i = 0; i < folder_count; i++)
		list_tree(entries[i].name, argv[1] || option['R']);
	return finish() ? 1 + serious : 0;
}
