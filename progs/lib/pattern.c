#include "pattern.h"
#include "scan.h"

/* These are operators when bare in an extended pattern, and when escaped in a basic one. */
static const char swapped[] = "(){}|+?";

/* Returns the closing bracket of the expression that opens at `at`, or the final NUL. */
static const char *bracket_end(const char *at)
{
	at += 1 + (at[1] == '^');
	for (at += *at == ']'; *at && *at != ']'; at++) {
		if (*at == '[' && at[1] && strchr(":.=", at[1])) {
			const char *close = strchr(at + 2 + (at[2] != '\0'), ']');

			if (close)
				at = close;
		}
	}
	return at;
}

/* Moves past one token. Returns its operator, '\\' for any other escape, or 0 for plain text. */
static int token_scan(const char **text, bool extended)
{
	const char *at = *text;
	int token = strchr(".[*^$", *at) || (extended && strchr(swapped, *at)) ? *at : 0;

	if (*at == '[') {
		at = bracket_end(at);
	} else if (*at == '\\') {
		at++;
		token = *at && !extended && strchr(swapped, *at) ? *at : '\\';
	}
	*text = at + (*at != '\0');
	return token;
}

/* The clue is the longest run of plain text that is not optional, repeated or in a group. */
static void find_clue(struct pattern *pattern, const char *text)
{
	const char *run = text;
	int depth = 0;

	pattern->clue_size = 0;
	for (;;) {
		const char *end = text;
		int token = *text ? token_scan(&text, pattern->flags & PATTERN_EXTENDED) : '$';

		if (!token)
			continue;
		if (token == '|' && depth <= 0) {
			pattern->clue_size = 0;
			return;
		}
		long size = end - run - (strchr("*?{+", token) != NULL);
		if (!depth && size > (long)pattern->clue_size) {
			pattern->clue = run;
			pattern->clue_size = size;
		}
		if (!*end)
			return;
		depth += (token == '(') - (depth && token == ')');
		if (token == '{')
			text += strspn(text, "0123456789,");
		run = text;
	}
}

/* Whether the pattern has a backslash before one of the characters. */
static bool has_escape(const char *text, const char *characters)
{
	while (*text) {
		const char *start = text;

		if (token_scan(&text, true) == '\\' && start[1] && strchr(characters, start[1]))
			return true;
	}
	return false;
}

static void rewrite_as_basic(const char *text, struct buffer *basic)
{
	while (*text) {
		const char *start = text;
		int token = token_scan(&text, true);

		if (token == '\\' && start[1] && strchr(swapped, start[1]))
			start++;
		else if (token && strchr(swapped, token))
			buffer_add_text(basic, "\\");
		buffer_add(basic, start, text - start);
	}
}

static regex_t *regex_compile(const char *source, int flags, const char *text)
{
	regex_t *regex = allocate(sizeof *regex);
	int error = regcomp(regex, source, flags);
	char reason[80];

	if (!error)
		return regex;
	regerror(error, regex, reason, sizeof reason);
	die("invalid pattern '%s': %s", text, reason);
}

static void compile_regex(struct pattern *pattern, const char *text)
{
	bool extended = pattern->flags & PATTERN_EXTENDED, refers = has_escape(text, "123456789");
	bool placed = pattern->flags & (PATTERN_WORD | PATTERN_LINE | PATTERN_PLACE);
	int flags = (pattern->flags & PATTERN_FOLD ? REG_ICASE : 0) | (placed ? 0 : REG_NOSUB) |
	            (extended && !refers ? REG_EXTENDED : 0);
	struct buffer other = { 0 };

	/* musl knows back-references only in basic patterns. */
	if (extended && refers)
		rewrite_as_basic(text, &other);
	pattern->regex = regex_compile(other.data ? other.data : text, flags, text);
	if (placed && !refers && has_escape(text, "<>bB")) {
		buffer_add_text(&other, extended ? ".(" : ".\\(");
		buffer_add_text(&other, text);
		buffer_add_text(&other, extended ? ")" : "\\)");
		pattern->in_context = regex_compile(other.data, flags, text);
	}
	buffer_free(&other);
	find_clue(pattern, text);
}

void pattern_compile(struct pattern *pattern, const char *text, size_t size, int flags)
{
	*pattern = (struct pattern){ .flags = flags, .clue = text, .clue_size = size };
	if (flags & PATTERN_FIXED)
		return;
	const char *at = text + (*text == '^'), *end = text + size;
	pattern->at_start = at != text;
	pattern->at_end = at < end && end[-1] == '$';
	end -= pattern->at_end;
	pattern->clue = at;
	pattern->clue_size = end - at;
	while (at < end) {
		if (!*at) {
			at++;
		} else if (token_scan(&at, flags & PATTERN_EXTENDED)) {
			if (strlen(text) != size)
				die("a regular expression cannot hold a NUL");
			compile_regex(pattern, text);
			return;
		}
	}
}

static bool find_text(const struct pattern *pattern, const char *line, size_t size, size_t from,
                      struct span *match)
{
	size_t length = pattern->clue_size, end = size;

	if (length > size - from)
		return false;
	if (pattern->at_end)
		from = size - length;
	if (pattern->at_start)
		end = length;
	const char *found = from > end ? NULL
	                               : scan_find(line + from, end - from, pattern->clue, length,
	                                           pattern->flags & PATTERN_FOLD);
	if (found)
		*match = (struct span){ found - line, found - line + length };
	return found;
}

static bool is_word(char c)
{
	return is_digit(c) || c == '_' || (c | 0x20u) - 'a' < 26;
}

/* Searches from..end. regexec stops at a NUL, so the stretches between NULs are tried in turn. */
static bool find_regex(const struct pattern *pattern, char *line, size_t size, struct span within,
                       struct span *match)
{
	char saved = line[within.end];
	bool found = false;

	line[within.end] = '\0';
	for (size_t from = within.start; !found && from <= within.end;) {
		size_t end = from + strlen(line + from);
		size_t back = pattern->in_context && from && line[from - 1];
		regmatch_t place = { 0 };

		found = !regexec(back ? pattern->in_context : pattern->regex, line + from - back, 1,
		                 &place, (from ? REG_NOTBOL : 0) | (end < size ? REG_NOTEOL : 0));
		*match = (struct span){ from + place.rm_so, from - back + place.rm_eo };
		from = end + 1;
	}
	line[within.end] = saved;
	return found;
}

/* Whether the match, or a shorter one from the same place, is a whole word. */
static bool fit_word(const struct pattern *pattern, char *line, size_t size, struct span *match)
{
	size_t start = match->start;

	if (start && is_word(line[start - 1]))
		return false;
	while (match->end < size && is_word(line[match->end]))
		if (!pattern->regex || match->end == start ||
		    !find_regex(pattern, line, size, (struct span){ start, match->end - 1 },
		                match) ||
		    match->start != start)
			return false;
	return true;
}

bool pattern_match(const struct pattern *pattern, char *line, size_t size, size_t from,
                   struct span *match)
{
	if (pattern->regex && !scan_find(line + from, size - from, pattern->clue,
	                                 pattern->clue_size, pattern->flags & PATTERN_FOLD))
		return false;
	for (; from <= size; from++) {
		if (pattern->regex
		            ? !find_regex(pattern, line, size, (struct span){ from, size }, match)
		            : !find_text(pattern, line, size, from, match))
			return false;
		if (pattern->flags & PATTERN_LINE)
			return match->start == 0 && match->end == size;
		from = match->start;
		if (!(pattern->flags & PATTERN_WORD) || fit_word(pattern, line, size, match))
			return true;
	}
	return false;
}
