#include "lib/pattern.h"
#include "lib/reader.h"
#include "lib/scan.h"
#include "lib/walk.h"

struct line {
	char *text;
	size_t size;
	count_t number;
};

/* The state of the search in one file. */
struct search {
	const char *name;
	struct reader reader;
	count_t number, selected;
	count_t printed;    /* The number of the last line printed. */
	count_t after_left; /* How many lines of context are still due. */
	bool binary;
};

static struct buffer pattern_text, pattern_list;
static struct pattern *patterns;
static size_t pattern_count;
static count_t before, after, most = COUNT_MAX;
static bool show_names, show_lines, any_selected, implied_folder;

/* Lines kept for -B, each with its newline. Those before `history_start` are no longer needed. */
static struct buffer history;
static size_t history_start;
static count_t history_count;

static void add_patterns(int letter, char *value)
{
	struct reader reader;

	if (letter == 'e') {
		buffer_add_text(&pattern_text, value);
		buffer_add_text(&pattern_text, "\n");
	} else if (letter == 'f') {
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

static void compile_patterns(void)
{
	int syntax = option_last("EFG");
	int flags = (syntax == 'E' ? PATTERN_EXTENDED : 0) | (syntax == 'F' ? PATTERN_FIXED : 0) |
	            (option['i'] ? PATTERN_FOLD : 0) | (option['w'] ? PATTERN_WORD : 0) |
	            (option['x'] ? PATTERN_LINE : 0) | (option['o'] ? PATTERN_PLACE : 0);
	char *text = pattern_text.data, *end = text + pattern_text.size;

	pattern_count = scan_count(text, pattern_text.size, '\n');
	patterns = buffer_reserve(&pattern_list, pattern_count * sizeof *patterns);
	for (size_t i = 0; i < pattern_count; i++) {
		char *newline = memchr(text, '\n', end - text);

		*newline = '\0';
		pattern_compile(&patterns[i], text, newline - text, flags);
		text = newline + 1;
	}
}

/* With -o this finds the leftmost and then longest match of all; otherwise any will do. */
static bool find_match(const struct line *line, size_t from, struct span *best)
{
	bool found = false;

	for (size_t i = 0; i < pattern_count && (!found || option['o']); i++) {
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

static void print_name(const struct search *search, char separator)
{
	if (show_names) {
		out_text(search->name);
		out_char(separator);
	}
}

static void print_part(const struct search *search, const struct line *line, struct span part,
                       char separator)
{
	print_name(search, separator);
	if (option['n']) {
		out_number(line->number, 0);
		out_char(separator);
	}
	out_bytes(line->text + part.start, part.end - part.start);
	out_char('\n');
}

static void print_line(struct search *search, const struct line *line, char separator)
{
	static bool any_printed;
	struct span match;

	if (any_printed && option_last("ABC") &&
	    (!search->printed || line->number != search->printed + 1))
		out_line("--");
	any_printed = true;
	search->printed = line->number;
	if (!option['o']) {
		print_part(search, line, (struct span){ 0, line->size }, separator);
		return;
	}
	if ((separator == ':') == (option['v'] != 0))
		return;
	for (size_t from = 0; from < line->size && find_match(line, from, &match);) {
		if (match.end > match.start)
			print_part(search, line, match, separator);
		from = match.end + (match.end == match.start);
	}
}

static struct line history_take(count_t next_number)
{
	char *text = history.data + history_start;
	size_t size = (char *)memchr(text, '\n', history.size - history_start) - text;

	history_start += size + 1;
	return (struct line){ text, size, next_number - history_count-- };
}

static void history_add(const struct line *line)
{
	if (history_count == before)
		history_take(0);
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
	any_selected = true;
	if (option['q'])
		return false;
	if (!show_lines)
		return !option_last("lL");
	if (search->binary) {
		notice("%s: binary file matches", search->name);
		return false;
	}
	while (history_count) {
		struct line earlier = history_take(line->number);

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
		char *newline = memrchr(start, '\n', clue - start);

		end = newline ? newline + 1 : start;
	}
	if (option['n'] || option_last("ABC"))
		search->number += scan_count(start, end - start, '\n');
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
		if (search->selected < most && find_match(&line, 0, &match) == !option['v']) {
			if (!select_line(search, &line))
				break;
		} else if (search->after_left) {
			search->after_left--;
			print_line(search, &line, '-');
		} else if (before) {
			history_add(&line);
		}
	}
	return false;
}

static void search_file(int fd, const char *name)
{
	struct search search = { .name = name };
	struct reader *reader = &search.reader;
	int binary_rule = option_last("aI");

	if (show_lines && most > 1 && feeds_itself(fd)) {
		fail("%s: input file is also the output", name);
		return;
	}
	history.size = history_start = history_count = 0;
	reader_start(reader, fd, option['s'] ? NULL : name);
	while (reader_fill(reader)) {
		if (binary_rule == 'I' || (show_lines && !binary_rule))
			search.binary |= scan_find(reader->next, reader->end - reader->next, "", 1,
			                           false) != NULL;
		if ((search.binary && binary_rule == 'I') || !search_block(&search))
			break;
	}
	failure_count += reader->failed;
	reader_stop(reader);
	if (option['q']) {
		if (any_selected)
			exit(0);
	} else if (option_last("lL")) {
		if (option_last("lL") == (search.selected ? 'l' : 'L'))
			out_line(name);
	} else if (option['c']) {
		print_name(&search, ':');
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

static bool search_visited(struct visit *file)
{
	if (S_ISDIR(file->st.st_mode))
		show_names = option_last("Hh") != 'h';
	else if (!file->depth || S_ISREG(file->st.st_mode))
		search_path(file->dir, file->name, file->path + (implied_folder ? 2 : 0));
	return true;
}

static count_t context_option(int letter)
{
	const char *text = option_value[option[letter] ? letter : 'C'];
	count_t lines = text ? number_or_die(text, COUNT_MAX) : 0;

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
	option_hook = add_patterns;
	argv = options_parse(
		argv,
		"A:aB:C:c(count)Ee:(regexp)Ff:GHhIi(ignore-case)Llm:noq(quiet)Rr(recursive)sv("
		"invert-match)wx",
		"[-acEFGHhIiLlnoqRrsvwx] [-ABCm N] [-e PATTERN] [-f FILE] [PATTERN] [FILE...]");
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
	implied_folder = !*argv && option_last("Rr");
	argv = operands_or(argv, implied_folder ? "." : "-");
	for (char **path = argv; *path; path++) {
		show_names = option_last("Hh") ? option_last("Hh") == 'H' : argv[1] != NULL;
		if (!strcmp(*path, "-"))
			search_file(STDIN_FILENO, "(standard input)");
		else if (option_last("Rr"))
			walk(*path,
			     WALK_RECURSE | WALK_TYPE_ONLY | (option['s'] ? WALK_SILENT : 0) |
			             (option['R'] ? WALK_FOLLOW : WALK_FOLLOW_TOP),
			     search_visited);
		else
			search_path(AT_FDCWD, *path, *path);
	}
	int status = finish();
	return status ? status : !any_selected;
}
