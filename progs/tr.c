#include "lib/class.h"
#include "lib/escape.h"

enum { BYTES = 256 };

/* A set, as runs of equal bytes, so that [x*1000000] takes no room. */
struct run {
	unsigned char byte;
	count_t count; /* 0 for [x*], until its length is known. */
};

struct set {
	struct buffer runs;
	count_t size;
	bool has[BYTES];
};

static void set_add(struct set *set, int byte, count_t count)
{
	buffer_add(&set->runs, &(struct run){ byte, count }, sizeof(struct run));
	set->size += count;
	if (set->size > COUNT_MAX)
		die("a set is too long");
	set->has[byte] |= count > 0;
}

static int byte_scan(const char **text)
{
	int byte = (unsigned char)*(*text)++;

	if (byte != '\\' || !**text)
		return byte;
	byte = escape_scan(text, 0);
	return byte >= 0 ? byte : (unsigned char)*(*text)++;
}

static bool class_scan(const char **text, struct set *set)
{
	const char *name = *text + 2, *end = strncmp(*text, "[:", 2) ? NULL : strchr(name, ':');

	if (!end || end[1] != ']')
		return false;
	const char *pair = class_ranges(name, end - name);
	if (!pair)
		die("unknown class '%.*s'", (int)(end - name), name);
	for (; pair[1]; pair += 2) {
		for (int byte = (unsigned char)pair[0]; byte <= pair[1]; byte++)
			set_add(set, byte, 1);
	}
	*text = end + 2;
	return true;
}

/* [=x=], [x*] and [x*N]. */
static bool bracket_scan(const char **text, struct set *set, bool second)
{
	const char *at = *text + 1;
	count_t count = 1;

	if (**text != '[' || !*at)
		return false;
	bool equivalence = at[0] == '=' && at[1] && (at[1] != '*' || at[2] == '=');
	at += equivalence;
	int byte = byte_scan(&at);
	if (*at++ != (equivalence ? '=' : '*'))
		return false;
	if (!equivalence)
		number_scan(&at, *at == '0' ? 8 : 10, &count);
	if (*at != ']')
		return false;
	if (!count && !second)
		die("[%c*] can stand only in the second set", byte);
	set_add(set, byte, count);
	*text = at + 1;
	return true;
}

static void set_parse(const char *text, struct set *set, bool second)
{
	while (*text) {
		if (class_scan(&text, set) || bracket_scan(&text, set, second))
			continue;
		int first = byte_scan(&text), last = first;
		if (text[0] == '-' && text[1]) {
			text++;
			last = byte_scan(&text);
		}
		if (last < first)
			die("the range %c-%c runs backwards", first, last);
		while (first <= last)
			set_add(set, first++, 1);
	}
}

static void set_complement(struct set *set)
{
	set->runs.size = set->size = 0;
	for (int byte = 0; byte < BYTES; byte++) {
		if (set->has[byte])
			set->has[byte] = false;
		else
			set_add(set, byte, 1);
	}
}

static void pair_up(const struct set *from, struct set *to, unsigned char map[BYTES])
{
	const struct run *source = (struct run *)from->runs.data;
	struct run *target = (struct run *)to->runs.data;
	size_t targets = to->runs.size / sizeof *target, next = 0;
	count_t position = 0, reached = 0;
	int byte = -1;

	for (size_t i = 0; i < targets; i++) {
		if (!target[i].count && to->size < from->size) {
			target[i].count = from->size - to->size;
			to->size = from->size;
			to->has[target[i].byte] = true;
		}
	}
	for (; position < from->size; source++) {
		position += source->count;
		for (; reached < position && next < targets; reached += target[next++].count)
			if (target[next].count)
				byte = target[next].byte;
		if (reached < position && option['t'])
			break;
		if (byte < 0)
			die("the second set is empty");
		map[source->byte] = byte;
	}
}

int main(int argc, char **argv)
{
	static unsigned char block[BLOCK_ROOM];
	static struct set sets[2];
	unsigned char map[BYTES];
	int previous = -1;

	(void)argc;
	argv = options_parse(argv, "+Cc(complement)d(delete)s(squeeze-repeats)t",
	                     "[-Ccdst] SET [SET]");
	bool deleting = option['d'], squeezing = option['s'];
	int count = operands_expect(argv, deleting == squeezing ? 2 : 1,
	                            deleting && !squeezing ? 1 : 2);
	set_parse(argv[0], &sets[0], false);
	if (count == 2)
		set_parse(argv[1], &sets[1], true);
	if (option_last("Cc"))
		set_complement(&sets[0]);
	for (int byte = 0; byte < BYTES; byte++)
		map[byte] = byte;
	if (count == 2 && !deleting)
		pair_up(&sets[0], &sets[1], map);
	for (ssize_t got;
	     (got = read_some(STDIN_FILENO, block, sizeof block, "standard input")) > 0;) {
		size_t kept = 0;

		for (ssize_t i = 0; i < got; i++) {
			int byte = map[block[i]];

			if (!(deleting && sets[0].has[byte]) &&
			    !(squeezing && byte == previous && sets[count == 2].has[byte]))
				block[kept++] = previous = byte;
		}
		out_through(block, kept);
	}
	return finish();
}
