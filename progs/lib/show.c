#include "show.h"
#include "account.h"
#include "paint.h"
#include "scan.h"

#include <sys/ioctl.h>
#include <sys/sysmacros.h>

enum field { INODE, BLOCKS, MODE, LINKS, OWNER, OWNER_GROUP, SIZE, FIELDS };

static int format, line_width = 80;
static bool hide_controls, utf8, colored, shown[FIELDS];
static int widths[FIELDS], major_width, minor_width;

void show_start(void)
{
	struct winsize window;
	bool terminal = !ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
	count_t columns;

	if (option[LS_FULL_TIME] > option['l'])
		option['l'] = option[LS_FULL_TIME];
	colored = option[LS_COLOR] > option['f'] &&
	          paint_start(option_value[LS_COLOR] ? option_value[LS_COLOR] : "always");
	format = option_last("Cglmnox");
	if (format && strchr("glno", format))
		format = 'l';
	else if (option['1'] > option[format] || !format)
		format = terminal && !option['1'] ? 'C' : '1';
	hide_controls = terminal || option['q'];
	if (format != '1' || hide_controls || colored) {
		const char *text = getenv("COLUMNS");

		utf8 = locale_is_utf8();
		if (text && number_parse(text, SHRT_MAX, &columns) && columns)
			line_width = columns;
		else if (terminal && window.ws_col)
			line_width = window.ws_col;
	}
	shown[INODE] = option['i'];
	shown[BLOCKS] = option['s'];
	shown[MODE] = shown[LINKS] = shown[SIZE] = format == 'l';
	shown[OWNER] = format == 'l' && !option['g'];
	shown[OWNER_GROUP] = format == 'l' && !option['o'];
}

bool show_is_long(void)
{
	return format == 'l';
}

bool show_needs_status(void)
{
	return format == 'l' || colored || option_last("is");
}

const struct timespec *entry_time(const struct entry *entry)
{
	int which = option_last("cu");

	return !which         ? &entry->st->st_mtim
	       : which == 'c' ? &entry->st->st_ctim
	                      : &entry->st->st_atim;
}

void show_name(const char *name)
{
	if (!hide_controls) {
		out_text(name);
		return;
	}
	for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
		/* U+0080 to U+009F are controls too. */
		bool high_control = at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0;

		out_char(*at < ' ' || *at == 0x7f || (*at > 0x7f && !utf8) || high_control ? '?'
		                                                                           : *at);
		at += high_control && utf8;
	}
}

static const char *blocks_text(char room[NUMBER_ROOM], count_t blocks)
{
	return option['h'] ? number_human(room, blocks * 512) : number_text(room, (blocks + 1) / 2);
}

static void mode_text(char room[NUMBER_ROOM], mode_t mode)
{
	room[0] = "?pc?d?b?-?l?s???"[mode >> 12 & 15];
	for (int i = 0; i < 9; i++)
		room[i + 1] = mode & 0400 >> i ? "rwx"[i % 3] : '-';
	for (int i = 0; i < 3; i++)
		if (mode & 04000 >> i)
			room[3 * i + 3] = (mode & 0100 >> 3 * i ? "sst" : "SST")[i];
	room[10] = '\0';
}

static bool is_device(const struct entry *entry)
{
	return S_ISCHR(entry->mode) || S_ISBLK(entry->mode);
}

static bool is_unknown(const struct stat *st)
{
	return !st->st_nlink && !st->st_ino;
}

static const char *field_text(char room[NUMBER_ROOM], const struct stat *st, enum field field)
{
	if (field == MODE) {
		mode_text(room, st->st_mode);
		memset(room + 1, '?', is_unknown(st) ? 9 : 0);
		return room;
	}
	if (is_unknown(st))
		return "?";
	switch (field) {
	case INODE:
		return number_text(room, st->st_ino);
	case BLOCKS:
		return blocks_text(room, st->st_blocks);
	case LINKS:
		return number_text(room, st->st_nlink);
	case OWNER:
		return option['n'] ? number_text(room, st->st_uid)
		                   : account_name(USER, st->st_uid, room);
	case OWNER_GROUP:
		return option['n'] ? number_text(room, st->st_gid)
		                   : account_name(GROUP, st->st_gid, room);
	default:
		return (option['h'] ? number_human : number_text)(room, st->st_size);
	}
}

static void widen(int *width, int least)
{
	if (*width < least)
		*width = least;
}

static void measure(const struct entry *entries, size_t count)
{
	char room[NUMBER_ROOM];

	major_width = minor_width = 0;
	for (enum field field = 0; field < FIELDS; field++) {
		widths[field] = 0;
		for (size_t i = 0; shown[field] && format != 'm' && i < count; i++) {
			const struct stat *st = entries[i].st;

			if (field == SIZE && is_device(&entries[i])) {
				widen(&major_width, strlen(number_text(room, major(st->st_rdev))));
				widen(&minor_width, strlen(number_text(room, minor(st->st_rdev))));
				widen(&widths[SIZE], major_width + 2 + minor_width);
			} else {
				widen(&widths[field], strlen(field_text(room, st, field)));
			}
		}
	}
}

/* The character that -F or -p puts after a name, or 0. */
static char mark(mode_t mode)
{
	int rule = option_last("Fp");

	if (!rule || (rule == 'p' && !S_ISDIR(mode)))
		return 0;
	if (S_ISREG(mode))
		return mode & 0111 ? '*' : 0;
	return S_ISDIR(mode)    ? '/'
	       : S_ISLNK(mode)  ? '@'
	       : S_ISFIFO(mode) ? '|'
	       : S_ISSOCK(mode) ? '='
	                        : 0;
}

static void show_full_time(const struct timespec *when)
{
	char day[40], zone[8];
	struct tm local;

	if (localtime_r(&when->tv_sec, &local) &&
	    strftime(day, sizeof day, "%Y-%m-%d %T", &local) &&
	    strftime(zone, sizeof zone, "%z", &local))
		out_format("%s.%09ld %s ", day, (long)when->tv_nsec, zone);
	else
		out_format("%35lld ", (long long)when->tv_sec);
}

static void show_time(time_t when)
{
	enum { HALF_YEAR = 31556952 / 2 };
	static struct timespec now;
	static time_t cached_time;
	static char cached[32];
	struct tm local;

	if (!*cached || when != cached_time) {
		if (when > now.tv_sec || !now.tv_sec)
			clock_gettime(CLOCK_REALTIME, &now);
		bool recent = when <= now.tv_sec && when > now.tv_sec - HALF_YEAR;
		if (!localtime_r(&when, &local) ||
		    !strftime(cached, sizeof cached, recent ? "%b %e %H:%M " : "%b %e  %Y ",
		              &local))
			snprintf(cached, sizeof cached, "%12lld ", (long long)when);
		cached_time = when;
	}
	out_text(cached);
}

/* Prints a name that starts at `column`, in a color unless that has no text. */
static void show_painted(const char *name, struct color color, size_t column)
{
	paint_begin(color);
	show_name(name);
	paint_end(color, column / line_width != (column + strlen(name) - 1) / line_width);
}

/* `column` is where the entry starts in its line. */
static void show_entry(int dir, const struct entry *entry, size_t column)
{
	static struct buffer target;
	mode_t mode = entry->mode;
	char room[NUMBER_ROOM];
	count_t start = out_count();
	struct color color = { 0 };

	for (enum field field = 0; field < FIELDS; field++) {
		if (!shown[field])
			continue;
		if (field == SIZE && is_device(entry)) {
			out_number(major(entry->st->st_rdev), widths[SIZE] - 2 - minor_width);
			out_text(", ");
			out_number(minor(entry->st->st_rdev), minor_width);
		} else {
			const char *text = field_text(room, entry->st, field);
			bool name = (field == OWNER || field == OWNER_GROUP) && !is_digit(*text);

			out_padded(text, name ? -widths[field] : widths[field]);
		}
		out_char(' ');
	}
	if (format == 'l' && is_unknown(entry->st))
		out_padded("? ", option[LS_FULL_TIME] ? 36 : 13);
	else if (option[LS_FULL_TIME] && format == 'l')
		show_full_time(entry_time(entry));
	else if (format == 'l')
		show_time(entry_time(entry)->tv_sec);
	/* GNU leaves the fields out of the column in the short formats. */
	column += format == 'l' ? out_count() - start : 0;
	if (colored)
		color = paint_of_entry(dir, entry->name, entry->st);
	show_painted(entry->name, color, column);
	if (format == 'l' && S_ISLNK(mode) && !is_unknown(entry->st)) {
		struct stat st;

		if (link_load(dir, entry->name, &target)) {
			out_text(" -> ");
			if (colored)
				color = paint_of_target(dir, entry->name, target.data);
			show_painted(target.data, color, column + strlen(entry->name) + 4);
		} else {
			fail_on(entry->name);
		}
		mode = option['F'] && !fstatat(dir, entry->name, &st, 0) ? st.st_mode : 0;
	}
	if (mark(mode))
		out_char(mark(mode));
}

static int entry_width(const struct entry *entry)
{
	size_t size = strlen(entry->name);
	int width = (utf8 ? scan_characters(entry->name, size) : size) + (mark(entry->mode) != 0);
	char room[NUMBER_ROOM];

	for (enum field field = INODE; field <= BLOCKS; field++)
		if (shown[field])
			width += 1 + (widths[field]
			                      ? widths[field]
			                      : (int)strlen(field_text(room, entry->st, field)));
	return width;
}

static void show_commas(int dir, const struct entry *entries, size_t count)
{
	int column = 0;

	for (size_t i = 0; i < count; i++) {
		int width = entry_width(&entries[i]);

		if (i) {
			column = column + width + 2 < line_width ? column + 2 : 0;
			out_text(column ? ", " : ",\n");
		}
		show_entry(dir, &entries[i], column);
		column += width;
	}
	out_char('\n');
}

/* Fills in the width of each column with its gap, and returns whether they fit in a line. */
static bool columns_fit(const int *sizes, size_t count, size_t columns, int *column_widths)
{
	size_t rows = (count + columns - 1) / columns;
	int total = 0;

	memset(column_widths, 0, columns * sizeof *column_widths);
	for (size_t i = 0; i < count && total < line_width; i++) {
		size_t column = format == 'x' ? i % columns : i / rows;

		total -= column_widths[column];
		widen(&column_widths[column], sizes[i] + (column + 1 < columns ? 2 : 0));
		total += column_widths[column];
	}
	return total < line_width;
}

static void show_columns(int dir, const struct entry *entries, size_t count)
{
	size_t columns = count < line_width / 3u + 1 ? count : line_width / 3u + 1;
	int *sizes = allocate((count + columns) * sizeof *sizes), *column_widths = sizes + count;

	for (size_t i = 0; i < count; i++)
		sizes[i] = entry_width(&entries[i]);
	while (columns > 1 && !columns_fit(sizes, count, columns, column_widths))
		columns--;
	size_t rows = (count + columns - 1) / columns;
	for (size_t row = 0; row < rows; row++) {
		int gap = 0, start = 0;

		for (size_t column = 0; column < columns; column++) {
			size_t i = format == 'x' ? row * columns + column : column * rows + row;

			if (i >= count)
				break;
			out_padded("", gap);
			show_entry(dir, &entries[i], start);
			start += column_widths[column];
			gap = column_widths[column] - sizes[i];
		}
		out_char('\n');
	}
	free(sizes);
}

void show_total(const struct entry *entries, size_t count)
{
	char room[NUMBER_ROOM];
	count_t blocks = 0;

	if (format != 'l' && !option['s'])
		return;
	for (size_t i = 0; i < count; i++)
		blocks += entries[i].st->st_blocks;
	out_text("total ");
	out_line(blocks_text(room, blocks));
}

void show_entries(int dir, const struct entry *entries, size_t count, size_t measured)
{
	if (!count)
		return;
	measure(entries, measured);
	if (format == 'm') {
		show_commas(dir, entries, count);
	} else if (format == 'C' || format == 'x') {
		show_columns(dir, entries, count);
	} else {
		for (size_t i = 0; i < count; i++) {
			show_entry(dir, &entries[i], 0);
			out_char('\n');
		}
	}
}
