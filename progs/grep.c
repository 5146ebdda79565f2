#include "lib/color.h"
#include "lib/filter.h"
#include "lib/pattern.h"
#include "lib/reader.h"
#include "lib/scan.h"
#include "lib/walk.h"

/* The options that have no letter, as main numbers them. */
enum { COLOR = 1, INCLUDE, EXCLUDE, EXCLUDE_DIR, LABEL, BINARY_FILES };

struct line {
	const char *text;
	size_t size;
	count_t number, offset;
};

/* The state of the search in one file. */
struct search {
	const char *name;
	struct reader reader;
	count_t number, selected;
	count_t offset;     /* Where the next line starts. */
	count_t printed;    /* The number of the last line printed. */
	count_t after_left; /* How many lines of context are still due. */
	bool binary;
};

static struct buffer pattern_text, pattern_list;
static struct pattern *patterns;
static size_t pattern_count;
static count_t before, after, most = COUNT_MAX;
static bool show_names, show_lines, any_selected, any_printed, implied_folder;
static char newline = '\n';
static int binary_rule; /* 'a' to read a binary file as text, 'I' to pass over it, or 0. */
static struct buffer file_filter, folder_filter;
static struct buffer palette; /* As GREP_COLORS, or empty for no colors. */

/* Lines kept for -B, each with its newline. Those before `history_start` are no longer needed. */
static struct buffer history;
static size_t history_start;
static count_t history_count;

static void add_patterns(int letter, const char *value)
{
	struct reader reader;

	if (letter == 'e') {
		buffer_add_text(&pattern_text, value);
		buffer_add_text(&pattern_text, "\n");
	} else {
		int fd = input_open(value);

		if (fd < 0)
			exit(failure_status);
		for (reader_start(&reader, fd, value); reader_fill(&reader);
		     reader.next = reader.end)
			buffer_add(&pattern_text, reader.next, reader.end - reader.next);
		if (reader.failed)
			exit(failure_status);
		reader_stop(&reader);
		input_close(fd);
	}
}

static char *without_slashes(char *path)
{
	for (size_t size = strlen(path); size > 1 && path[size - 1] == '/';)
		path[--size] = '\0';
	return path;
}

static void take_option(int letter, char *value)
{
	if (letter == 'e' || letter == 'f')
		add_patterns(letter, value);
	else if (letter == INCLUDE || letter == EXCLUDE)
		filter_add(&file_filter, value, letter == INCLUDE);
	else if (letter == EXCLUDE_DIR)
		filter_add(&folder_filter, without_slashes(value), false);
	else if (letter == 'a' || letter == 'I')
		binary_rule = letter;
	else if (letter == BINARY_FILES)
		binary_rule =
			(unsigned char)"\0aI"[option_choice(value, "binary,text,without-match")];
}

static void compile_patterns(void)
{
	int flags = (option['E'] ? PATTERN_EXTENDED : 0) | (option['F'] ? PATTERN_FIXED : 0) |
	            (option['i'] ? PATTERN_FOLD : 0) | (option['w'] ? PATTERN_WORD : 0) |
	            (option['x'] ? PATTERN_LINE : 0) |
	            (option['o'] || palette.size ? PATTERN_PLACE : 0);
	char *text = pattern_text.data, *end = text + pattern_text.size;

	pattern_count = scan_count(text, pattern_text.size, '\n');
	patterns = buffer_reserve(&pattern_list, pattern_count * sizeof *patterns);
	for (size_t i = 0; i < pattern_count; i++) {
		char *stop = memchr(text, '\n', end - text);

		*stop = '\0';
		pattern_compile(&patterns[i], text, stop - text, flags);
		text = stop + 1;
	}
}

/* If the place matters this finds the leftmost and then longest match of all; otherwise any will
 * do. */
static bool find_match(const struct line *line, size_t from, struct span *best)
{
	bool found = false;

	for (size_t i = 0; i < pattern_count && (!found || patterns->flags & PATTERN_PLACE); i++) {
		struct span match;

		if (!pattern_match(&patterns[i], line->text, line->size, from, &match))
			continue;
		if (!found || match.start < best->start ||
		    (match.start == best->start && match.end > best->end))
			*best = match;
		found = true;
	}
	return found;
}

/* GREP_COLORS is read after the defaults. What would color more than these parts is refused. */
static void choose_colors(void)
{
	const char *match = getenv("GREP_COLOR"), *chosen = getenv("GREP_COLORS");

	buffer_add_text(&palette, "fn=35:ln=32:bn=32:se=36:mt=");
	buffer_add_text(&palette, match && *match ? match : "01;31");
	buffer_add_text(&palette, ":");
	buffer_add_text(&palette, chosen ? chosen : "");
	if (color_find(palette.data, "sl").size || color_find(palette.data, "cx").size ||
	    color_find(palette.data, "rv").text)
		die("sl, cx and rv in GREP_COLORS are not supported");
}

/* `key` names the part in GREP_COLORS. */
static void print_colored(const char *key, const char *text, size_t size)
{
	struct color color = { 0 };

	if (palette.size) {
		struct color any_match = color_find(palette.data, "mt");

		color = color_find(palette.data, key);
		if (*key == 'm' && (!color.text || color.text < any_match.text))
			color = any_match;
	}
	if (!color.size) {
		out_bytes(text, size);
		return;
	}
	const char *erase = color_find(palette.data, "ne").text ? "" : "\033[K";
	color_set(color);
	out_text(erase);
	out_bytes(text, size);
	out_text("\033[m");
	out_text(erase);
}

static void print_name(const char *name, char separator)
{
	print_colored("fn", name, strlen(name));
	if (option['Z'] || separator == '\n')
		out_char(option['Z'] ? '\0' : '\n');
	else
		print_colored("se", &separator, 1);
}

static void print_number(const char *key, count_t number, char separator)
{
	char room[NUMBER_ROOM], *text = number_text(room, number);

	print_colored(key, text, strlen(text));
	print_colored("se", &separator, 1);
}

static void print_head(const struct search *search, const struct line *line, size_t start,
                       char separator)
{
	if (show_names)
		print_name(search->name, separator);
	if (option['n'])
		print_number("ln", line->number, separator);
	if (option['b'])
		print_number("bn", line->offset + start, separator);
}

/* Starts a new group, unless the line follows the last one printed. */
static void print_gap(const struct search *search, count_t number)
{
	if (any_printed && (!search->printed || number != search->printed + 1) &&
	    option_last("ABC#")) {
		print_colored("se", "--", 2);
		out_char('\n');
	}
	any_printed = true;
}

/* The separator is ':' for a selected line and '-' for context. */
static void print_line(struct search *search, const struct line *line, char separator)
{
	bool marked = (option['o'] || palette.size) && (separator == ':') == !option['v'];
	size_t done = 0;
	struct span match;

	print_gap(search, line->number);
	search->printed = line->number;
	if (!option['o'])
		print_head(search, line, 0, separator);
	for (size_t from = 0; marked && from < line->size && find_match(line, from, &match);) {
		from = match.end + (match.end == match.start);
		if (match.end == match.start)
			continue;
		if (option['o'])
			print_head(search, line, match.start, separator);
		else
			out_bytes(line->text + done, match.start - done);
		print_colored(option['v'] ? "mc" : "ms", line->text + match.start,
		              match.end - match.start);
		if (option['o'])
			out_char(newline);
		done = match.end;
	}
	if (!option['o'])
		out_bytes(line->text + done, line->size + 1 - done);
}

/* Takes the oldest of the kept lines, which come just before `next`. */
static struct line history_take(const struct line *next)
{
	char *text = history.data + history_start;
	size_t kept = history.size - history_start;
	size_t size = (char *)memchr(text, newline, kept) - text;

	history_start += size + 1;
	return (struct line){ text, size, next->number - history_count--, next->offset - kept };
}

static void history_add(const struct line *line)
{
	if (history_count == before)
		history_take(line);
	if (history_start > history.size / 2) {
		history.size -= history_start;
		memmove(history.data, history.data + history_start, history.size);
		history_start = 0;
	}
	buffer_add(&history, line->text, line->size + 1);
	history_count++;
}

/* Returns whether to read on. */
static bool select_line(struct search *search, const struct line *line)
{
	search->selected++;
	if (option['q'])
		return false;
	if (!show_lines)
		return !option_last("lL");
	if (search->binary) {
		notice("%s: binary file matches", search->name);
		any_printed = true;
		return false;
	}
	while (history_count) {
		struct line earlier = history_take(line);

		print_line(search, &earlier, '-');
	}
	print_line(search, line, ':');
	search->after_left = after;
	return true;
}

/* Passes over the buffered lines before the first one with the pattern's clue. */
static void skip_to_clue(struct search *search)
{
	char *start = search->reader.next, *end = search->reader.end;
	const char *clue =
		scan_find(start, end - start, patterns->clue, patterns->clue_size, option['i']);

	if (clue) {
		char *last = memrchr(start, newline, clue - start);

		end = last ? last + 1 : start;
	}
	if (option['n'] || option_last("ABC#"))
		search->number += scan_count(start, end - start, newline);
	search->offset += end - start;
	search->reader.next = end;
}

/* Returns whether to read on. */
static bool search_block(struct search *search)
{
	struct reader *reader = &search->reader;
	bool can_skip = pattern_count == 1 && !option['v'] && !before;

	while (search->selected < most || search->after_left) {
		struct line line;
		struct span match;

		if (can_skip && !search->after_left)
			skip_to_clue(search);
		if (reader->next == reader->end)
			return true;
		line.text = reader_line(reader, &line.size);
		line.number = ++search->number;
		line.offset = search->offset;
		search->offset += line.size + 1;
		if (search->selected < most && find_match(&line, 0, &match) == !option['v']) {
			if (!select_line(search, &line))
				break;
		} else if (search->after_left) {
			search->after_left--;
			if (!search->binary)
				print_line(search, &line, '-');
		} else if (before) {
			history_add(&line);
		}
	}
	return false;
}

/* A hole reads as NULs, so a file that has one is binary from its start. */
static bool has_hole(int fd)
{
	struct stat st;

	if (fstat(fd, &st) || !S_ISREG(st.st_mode))
		return false;
	off_t at = lseek(fd, 0, SEEK_CUR), hole = lseek(fd, at, SEEK_HOLE);
	lseek(fd, at, SEEK_SET);
	return hole >= 0 && hole < st.st_size;
}

/* Looks at what was just read. A NUL makes the file binary, and from then on ends a line. */
static void check_binary(struct search *search)
{
	struct reader *reader = &search->reader;
	char *end = reader->buffer.data + reader->buffer.size;

	search->binary =
		search->binary || scan_find(reader->next, end - reader->next, "", 1, false) ||
		(!search->offset && reader->buffer.size > BLOCK_ROOM / 2 && has_hole(reader->fd));
	/* A NUL that ends the file has ended its last line, which so needs no newline. */
	if (reader->unfinished && !end[-2])
		reader->end--;
	for (char *at = reader->next; search->binary && at < reader->end; at++)
		if (!*at)
			*at = '\n';
}

static void search_file(int fd, const char *name)
{
	struct search search = { .name = name };
	struct reader *reader = &search.reader;

	if (show_lines && most > 1 && feeds_itself(fd)) {
		fail("%s: input file is also the output", name);
		return;
	}
	history.size = history_start = history_count = 0;
	reader_start(reader, fd, option['s'] ? NULL : name);
	reader->newline = newline;
	while (reader_fill(reader)) {
		if (newline && binary_rule != 'a')
			check_binary(&search);
		if (search.binary && binary_rule == 'I') {
			search.selected = 0;
			break;
		}
		if (!search_block(&search))
			break;
	}
	any_selected |= search.selected > 0;
	failure_count += reader->failed;
	reader_stop(reader);
	if (option['q']) {
		if (any_selected)
			exit(0);
	} else if (option_last("lL")) {
		if (option_last("lL") == (search.selected ? 'l' : 'L'))
			print_name(name, '\n');
	} else if (option['c']) {
		if (show_names)
			print_name(name, ':');
		out_number(search.selected, 0);
		out_char('\n');
	}
}

static void search_path(int dir, const char *name, const char *path)
{
	int fd = openat(dir, name, O_RDONLY | O_NOCTTY);

	if (fd >= 0) {
		search_file(fd, path);
		close(fd);
	} else {
		fail_on_unless(option['s'], path);
	}
}

static bool is_wanted(const char *name, bool folder)
{
	return filter_passes(folder ? &folder_filter : &file_filter, name);
}

static bool search_visited(struct visit *file)
{
	bool folder = S_ISDIR(file->st.st_mode);

	if ((file->depth || !implied_folder) && !is_wanted(file->name, folder))
		return false;
	if (folder)
		show_names = option_last("Hh") != 'h';
	else if (!file->depth || option['R'] || S_ISREG(file->st.st_mode))
		search_path(file->dir, file->name, file->path + (implied_folder ? 2 : 0));
	return true;
}

static void search_operand(const char *path)
{
	struct stat st;

	if (!strcmp(path, "-"))
		search_file(STDIN_FILENO, option[LABEL] ? option_value[LABEL] : "(standard input)");
	else if (option_last("Rr"))
		walk(path,
		     WALK_RECURSE | WALK_TYPE_ONLY | (option['s'] ? WALK_SILENT : 0) |
		             (option['R'] ? WALK_FOLLOW : WALK_FOLLOW_TOP),
		     search_visited);
	else if (!(file_filter.size || folder_filter.size) || stat(path, &st) ||
	         is_wanted(path, S_ISDIR(st.st_mode)))
		search_path(AT_FDCWD, path, path);
}

/* As in GNU grep, no file is opened, and no count printed, if it is plain that no line will do. */
static bool selects_nothing(void)
{
	bool all_empty = pattern_text.size == pattern_count;

	return !most ||
	       (pattern_count ? all_empty && option['v'] && !option_last("wx") : !option['v']);
}

static count_t context_option(int letter)
{
	int given = option[letter] ? letter : option_last("C#");
	const char *text = option_value[given];
	count_t lines = 0;

	if (given == '#')
		number_scan(&text, 10, &lines);
	else if (given)
		lines = number_or_die(text, COUNT_MAX);
	return show_lines ? lines : 0;
}

int main(int argc, char **argv)
{
	static char first_text[128];
	static struct pattern first_pattern[1];

	(void)argc;
	failure_status = 2;
	pattern_text = BUFFER_ON(first_text);
	pattern_list = BUFFER_ON(first_pattern);
	option_hook = take_option;
	argv = options_parse(
		argv,
		"#A:(after-context)a(text)B:(before-context)b(byte-offset)C:(context)c(count)"
		"E(extended-regexp)e:(regexp)F(fixed-strings)f:(file)G(basic-regexp)H(with-"
		"filename)"
		"h(no-filename)Ii(ignore-case)L(files-without-match)l(files-with-matches)m:(max-"
		"count)"
		"n(line-number)o(only-matching)q(quiet)(silent)R(dereference-recursive)r(recursive)"
		"s(no-messages)Uv(invert-match)w(word-regexp)x(line-regexp)Z(null)z(null-data)"
		"\1::(color)(colour)\2:(include)\3:(exclude)\4:(exclude-dir)\5:(label)"
		"\6:(binary-files)\7(line-buffered)",
		"[-abcEFGHhIiLlnoqRrsvwxZz] [-ABCm N] [--color[=WHEN]] [--include=GLOB] "
		"[--exclude[-dir]=GLOB] [-e PATTERN] [-f FILE] [PATTERN] [FILE...]");
	if (!!option['E'] + !!option['F'] + !!option['G'] > 1)
		die("-E, -F and -G exclude each other");
	if (option['z'])
		newline = '\0';
	const char *terminal = option[COLOR] ? getenv("TERM") : NULL;
	if (option[COLOR] && color_wanted(option_value[COLOR] ? option_value[COLOR] : "auto",
	                                  terminal && strcmp(terminal, "dumb") != 0))
		choose_colors();
	if (!option_last("ef")) {
		operands_expect(argv, 1, INT_MAX);
		add_patterns('e', *argv++);
	}
	compile_patterns();
	show_lines = !option_last("clLq");
	before = context_option('B');
	after = context_option('A');
	if (option['m'])
		most = number_or_die(option_value['m'], COUNT_MAX);
	if (selects_nothing() && (option_last("lL") != 'L' || option['q']))
		return 1;
	implied_folder = !*argv && option_last("Rr");
	argv = operands_or(argv, implied_folder ? "." : "-");
	for (char **path = argv; *path; path++) {
		show_names = option_last("Hh") ? option_last("Hh") == 'H' : argv[1] != NULL;
		search_operand(*path);
	}
	int status = finish();
	return status ? status : !any_selected;
}
