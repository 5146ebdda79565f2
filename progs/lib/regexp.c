/* Compiles a pattern by recursive descent. Jumps are relative, so steps can be moved and copied. */
#include "regexp.h"
#include "class.h"

enum { MOST_REPEATS = 32767, MOST_STEPS = 1 << 21, MOST_DEPTH = 1000, UNBOUNDED = INT_MAX };
/* Groups 1 to 9 have two slots each. Every loop has one of those that follow. */
enum { GROUP_SLOTS = 20 };

struct parser {
	const char *text, *at, *end;
	int flags, depth, groups, slots;
	unsigned closed; /* A bit for each group that a back-reference here may name. */
	bool refers;
	struct buffer steps, sets;
};

static _Noreturn void invalid(const struct parser *parser, const char *reason)
{
	die("invalid pattern '%s': %s", parser->text, reason);
}

static int here(const struct parser *parser)
{
	return parser->steps.size / sizeof(struct step);
}

static struct step *step_at(const struct parser *parser, int index)
{
	return (struct step *)parser->steps.data + index;
}

static void insert(struct parser *parser, int index, enum step_kind kind, int value)
{
	int count = here(parser);

	if (count > MOST_STEPS)
		invalid(parser, "it is too big");
	buffer_reserve(&parser->steps, sizeof(struct step));
	parser->steps.size += sizeof(struct step);
	struct step *step = step_at(parser, index);
	memmove(step + 1, step, (count - index) * sizeof *step);
	*step = (struct step){ kind, value };
}

static void emit(struct parser *parser, enum step_kind kind, int value)
{
	insert(parser, here(parser), kind, value);
}

static void emit_set(struct parser *parser, struct byte_set set, bool negated)
{
	for (int c = 'a'; parser->flags & PATTERN_FOLD && c <= 'z'; c++) {
		if (set_has(&set, c) || set_has(&set, c ^ 0x20)) {
			set_add(&set, c);
			set_add(&set, c ^ 0x20);
		}
	}
	for (size_t i = 0; negated && i < sizeof set.bits; i++)
		set.bits[i] ^= 0xff;
	emit(parser, STEP_SET, parser->sets.size / sizeof set);
	buffer_add(&parser->sets, &set, sizeof set);
}

/* The size of the operator if it is next, or 0. In a basic pattern all but * have a backslash. */
static int peek(const struct parser *parser, char symbol)
{
	if (parser->flags & PATTERN_EXTENDED || symbol == '*')
		return *parser->at == symbol;
	return parser->at[0] == '\\' && parser->at[1] == symbol ? 2 : 0;
}

static bool take(struct parser *parser, char symbol)
{
	int size = peek(parser, symbol);

	parser->at += size;
	return size;
}

static bool at_branch_end(const struct parser *parser)
{
	return parser->at == parser->end || peek(parser, '|') ||
	       (parser->depth && peek(parser, ')'));
}

static void add_range(struct byte_set *set, int low, int high)
{
	while (low <= high)
		set_add(set, low++);
}

static void add_class(const struct parser *parser, struct byte_set *set, const char *name,
                      size_t size)
{
	const char *pair = class_ranges(name, size);

	if (!pair)
		invalid(parser, "unknown character class");
	for (; pair[1]; pair += 2)
		add_range(set, pair[0], pair[1]);
}

/* Reads one member of a bracket. Returns its byte, or -1 after adding a class to the set. */
static int parse_member(struct parser *parser, struct byte_set *set)
{
	const char *at = parser->at;

	if (at == parser->end)
		invalid(parser, "unmatched [");
	if (at[0] != '[' || !at[1] || !strchr(":.=", at[1]))
		return (unsigned char)*parser->at++;
	const char *name = at + 2,
		   *close = memmem(name, parser->end - name, (char[]){ at[1], ']' }, 2);
	if (!close)
		invalid(parser, "unmatched [");
	parser->at = close + 2;
	if (at[1] == ':')
		add_class(parser, set, name, close - name);
	else if (close != name + 1)
		invalid(parser, "a collating element must be one byte");
	else if (at[1] == '.')
		return (unsigned char)*name;
	else
		set_add(set, *name);
	return -1;
}

static int byte_upper(int c)
{
	return is_letter(c) ? c & ~0x20 : c;
}

static void parse_bracket(struct parser *parser)
{
	struct byte_set set = { { 0 } };
	bool negated = *parser->at == '^', plain = true;
	const char *first = parser->at += negated;

	do {
		const char *member = parser->at;
		int low = parse_member(parser, &set), high = low;

		if (*member == '-' && member != first && *parser->at != ']')
			invalid(parser, "invalid range");
		if (parser->at[0] == '-' && parser->at[1] != ']') {
			parser->at++;
			high = parse_member(parser, &set);
			/* Ignoring case, GNU compares the ends in upper case as well. */
			if (low < 0 || high < low ||
			    (parser->flags & PATTERN_FOLD && byte_upper(high) < byte_upper(low)))
				invalid(parser, "invalid range");
		}
		if (low >= 0)
			add_range(&set, low, high);
		plain &= parser->at == member + 1;
	} while (*parser->at != ']');
	if (plain && *first == ':' && parser->at[-1] == ':' &&
	    first + strspn(first, ":") < parser->at)
		invalid(parser, "a class needs two pairs of brackets, as in [[:space:]]");
	parser->at++;
	emit_set(parser, set, negated);
}

static void parse_escape(struct parser *parser)
{
	static const char anchors[] = "<>bB`'";
	static const char places[] = { PLACE_WORD_START,
		                       PLACE_WORD_END,
		                       PLACE_WORD_START | PLACE_WORD_END,
		                       PLACE_NO_WORD | PLACE_IN_WORD,
		                       PLACE_LINE_START,
		                       PLACE_LINE_END };

	if (parser->at == parser->end)
		invalid(parser, "trailing backslash");
	char c = *parser->at++;
	const char *anchor = c ? strchr(anchors, c) : NULL;
	if (anchor) {
		emit(parser, STEP_ASSERT, places[anchor - anchors]);
	} else if (c == 'w' || c == 'W' || c == 's' || c == 'S') {
		struct byte_set set = { { 0 } };
		bool word = c == 'w' || c == 'W';

		add_class(parser, &set, word ? "alnum" : "space", 5);
		if (word)
			set_add(&set, '_');
		emit_set(parser, set, c < 'a');
	} else if (c >= '1' && c <= '9') {
		if (!(parser->closed >> (c - '0') & 1))
			invalid(parser, "invalid back-reference");
		parser->refers = true;
		emit(parser, STEP_REPEAT, 2 * (c - '0'));
	} else {
		/* The matcher with which GNU finds places fails on these if case is ignored. */
		if (is_letter(c) && c >= 'a' && parser->flags & PATTERN_FOLD &&
		    parser->flags & PATTERN_PLACE)
			invalid(parser, "a letter has a stray backslash");
		emit(parser, STEP_BYTE, byte_fold(c, parser->flags));
	}
}

static void parse_alternatives(struct parser *parser);

static void parse_group(struct parser *parser)
{
	int number = ++parser->groups;
	/* No back-reference can name a later group, so those share the slots 0 and 1. */
	int slot = number <= 9 ? 2 * number : 0;

	if (++parser->depth > MOST_DEPTH)
		invalid(parser, "it is too big");
	emit(parser, STEP_SAVE, slot);
	parse_alternatives(parser);
	if (!take(parser, ')'))
		invalid(parser, "unmatched (");
	emit(parser, STEP_SAVE, slot + 1);
	parser->depth--;
	parser->closed |= 1 << slot / 2;
}

/* In a basic pattern, ^ and $ are anchors only at the ends of a branch. */
static void parse_atom(struct parser *parser, bool first)
{
	bool extended = parser->flags & PATTERN_EXTENDED;

	if (take(parser, '(')) {
		parse_group(parser);
		return;
	}
	if (!extended && peek(parser, ')'))
		invalid(parser, "unmatched )");
	/* GNU puts the pattern in parentheses for these, which this one would close. */
	if (peek(parser, ')') && parser->flags & (PATTERN_WORD | PATTERN_LINE))
		invalid(parser, "unmatched )");
	char c = *parser->at++;
	if (c == '\\')
		parse_escape(parser);
	else if (c == '[')
		parse_bracket(parser);
	else if (c == '.')
		emit_set(parser, (struct byte_set){ { 0 } }, true);
	else if (c == '^' && (extended || first))
		emit(parser, STEP_ASSERT, PLACE_LINE_START);
	else if (c == '$' && (extended || at_branch_end(parser)))
		emit(parser, STEP_ASSERT, PLACE_LINE_END);
	else
		emit(parser, STEP_BYTE, byte_fold(c, parser->flags));
}

static int bound_scan(struct parser *parser, int otherwise)
{
	count_t bound;

	if (!is_digit(*parser->at))
		return otherwise;
	if (!number_scan(&parser->at, 10, &bound) || bound > MOST_REPEATS)
		invalid(parser, "it is too big");
	return bound;
}

/* Reads a repetition, if one is next. In an extended pattern, a { that starts none is text. */
static bool parse_repetition(struct parser *parser, int *least, int *most)
{
	const char *start = parser->at;

	*least = peek(parser, '+') != 0;
	*most = peek(parser, '?') ? 1 : UNBOUNDED;
	if (take(parser, '*') || take(parser, '+') || take(parser, '?'))
		return true;
	if (!take(parser, '{'))
		return false;
	*least = bound_scan(parser, 0);
	*most = is_digit(parser->at[-1]) ? *least : -1;
	if (*parser->at == ',') {
		parser->at++;
		*most = bound_scan(parser, UNBOUNDED);
	}
	bool closed = take(parser, '}');
	if (closed ? *least > *most : !(parser->flags & PATTERN_EXTENDED) || *parser->at == ',')
		invalid(parser, "invalid interval");
	if (!closed)
		parser->at = start;
	return closed;
}

/* Replaces the steps from `start` on with copies of them: x{2,4} is xx(x(x)?)?, and x+ is xx*. */
static void repeat(struct parser *parser, int start, int least, int most)
{
	int size = here(parser) - start, copies = most == UNBOUNDED ? least + 1 : most;
	struct buffer body = { 0 };

	if ((long long)copies * (size + 1) + start > MOST_STEPS)
		invalid(parser, "it is too big");
	buffer_add(&body, step_at(parser, start), size * sizeof(struct step));
	parser->steps.size -= body.size;
	for (int i = 0; i < copies; i++) {
		bool loop = i == least && most == UNBOUNDED;

		if (i >= least)
			emit(parser, STEP_FORK, loop ? size + 3 : (copies - i) * (size + 1));
		if (loop)
			emit(parser, STEP_SAVE, parser->slots++);
		buffer_add(&parser->steps, body.data, body.size);
		if (loop)
			emit(parser, STEP_LOOP, -size - 2);
	}
	buffer_free(&body);
}

/*
 * A repetition with nothing before it but anchors is text in a basic pattern, and is passed over
 * at the start of an extended one. GNU has two matchers, which disagree about the other ways to
 * repeat an anchor or nothing, so those are refused.
 */
static void parse_branch(struct parser *parser)
{
	bool extended = parser->flags & PATTERN_EXTENDED, only_anchors = true, anchor = false;
	const char *first = parser->at;
	int atom = -1, least, most;

	while (!at_branch_end(parser)) {
		const char *start = parser->at;

		if ((extended || !only_anchors) && parse_repetition(parser, &least, &most)) {
			if (atom >= 0 && !anchor)
				repeat(parser, atom, least, most);
			else if (anchor || *start == '{' || (parser->depth && peek(parser, ')')))
				invalid(parser, "nothing to repeat");
			else
				notice("warning: %c at the start of an expression", *start);
			continue;
		}
		/* One of GNU's matchers drops such a brace, and that one finds the places. */
		if (extended && *start == '{' && (atom < 0 || anchor) &&
		    parser->flags & PATTERN_PLACE)
			invalid(parser, "write \\{ for a brace here");
		atom = here(parser);
		parse_atom(parser, start == first);
		anchor = step_at(parser, atom)->kind == STEP_ASSERT;
		only_anchors &= anchor;
	}
}

/* a|b|c is FORK a JUMP FORK b JUMP c. Until the end is known, each JUMP holds the last one's index.
 */
static void parse_alternatives(struct parser *parser)
{
	unsigned before = parser->closed, closed = before;
	int jump = -1;

	for (;;) {
		int start = here(parser);

		parser->closed = before;
		parse_branch(parser);
		closed |= parser->closed;
		if (!take(parser, '|'))
			break;
		insert(parser, start, STEP_FORK, here(parser) - start + 2);
		emit(parser, STEP_JUMP, jump);
		jump = here(parser) - 1;
	}
	while (jump >= 0) {
		int earlier = step_at(parser, jump)->value;

		step_at(parser, jump)->value = here(parser) - jump;
		jump = earlier;
	}
	parser->closed = closed;
}

struct regexp *regexp_compile(const char *text, size_t size, int flags)
{
	struct parser parser = { text, text, text + size, flags, .slots = GROUP_SLOTS };
	struct regexp *regexp = allocate(sizeof *regexp);
	bool line = flags & PATTERN_LINE, whole = line || flags & PATTERN_WORD;

	if (whole)
		emit(&parser, STEP_ASSERT,
		     line ? PLACE_LINE_START : PLACE_NO_WORD | PLACE_WORD_START);
	parse_alternatives(&parser);
	if (whole)
		emit(&parser, STEP_ASSERT, line ? PLACE_LINE_END : PLACE_NO_WORD | PLACE_WORD_END);
	emit(&parser, STEP_ACCEPT, 0);
	*regexp = (struct regexp){ .flags = flags,
		                   .steps = step_at(&parser, 0),
		                   .sets = (struct byte_set *)parser.sets.data,
		                   .step_count = here(&parser),
		                   .slot_count = parser.slots,
		                   .refers = parser.refers };
	return regexp;
}

/* Every match passes through the steps that no FORK or JUMP leaps over. */
void regexp_clue(const struct regexp *regexp, struct buffer *clue)
{
	int leapt_to = 0, run = 0, best = 0, best_end = 0;

	for (int i = 0; i < regexp->step_count; i++) {
		struct step step = regexp->steps[i];

		if ((step.kind == STEP_FORK || step.kind == STEP_JUMP) && i + step.value > leapt_to)
			leapt_to = i + step.value;
		run = step.kind == STEP_BYTE && i >= leapt_to ? run + 1 : 0;
		if (run > best) {
			best = run;
			best_end = i + 1;
		}
	}
	for (int i = best_end - best; i < best_end; i++)
		buffer_add(clue, &(char){ regexp->steps[i].value }, 1);
}
