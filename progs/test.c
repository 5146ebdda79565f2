/* test and [. Up to four words are read by POSIX's rules, and longer expressions by precedence. */
#include "lib/prog.h"

enum { MAX_NESTING = 10000 };

enum binary { SAME, SAME_TOO, DIFFERENT, BEFORE, AFTER, EQ, NE, LT, GT, LE, GE, NT, OT, EF, NONE };

static char **next, **end;

static bool is(const char *word, const char *text)
{
	return !strcmp(word, text);
}

static enum binary binary_find(const char *word)
{
	static const char names[NONE][4] = { "=",   "==",  "!=",  "<",   ">",   "-eq", "-ne",
		                             "-lt", "-gt", "-le", "-ge", "-nt", "-ot", "-ef" };
	enum binary found = SAME;

	while (found < NONE && !is(word, names[found]))
		found++;
	return found;
}

/* An integer of any length, as its sign and its digits without leading zeros. */
struct integer {
	int sign;
	const char *digits;
	size_t size;
};

static struct integer integer_parse(const char *text)
{
	const char *at = text + strspn(text, " \t");
	int sign = *at == '-' ? -1 : 1;

	at += *at == '-' || *at == '+';
	size_t zeros = strspn(at, "0"), size = strspn(at, "0123456789");
	if (!size || at[size + strspn(at + size, " \t")])
		die("invalid integer '%s'", text);
	return (struct integer){ size > zeros ? sign : 0, at + zeros, size - zeros };
}

static int integer_compare(const char *left, const char *right)
{
	struct integer a = integer_parse(left), b = integer_parse(right);

	if (a.sign != b.sign)
		return a.sign - b.sign;
	if (a.size != b.size)
		return a.size < b.size ? -a.sign : a.sign;
	return a.sign * memcmp(a.digits, b.digits, a.size);
}

static bool compare_files(const char *left, enum binary binary, const char *right)
{
	struct stat a, b;
	bool has_a = !stat(left, &a), has_b = !stat(right, &b);

	if (binary == EF)
		return has_a && has_b && same_file(&a, &b);
	int order = has_a && has_b ? time_compare(&a.st_mtim, &b.st_mtim) : has_a - has_b;
	return binary == NT ? order > 0 : order < 0;
}

static bool read_binary(void)
{
	/* Bits 0, 1 and 2 say whether the test holds for less, equal and greater. */
	static const char holds[] = { 2, 2, 5, 1, 4, 2, 5, 1, 4, 3, 6 };
	const char *left = next[0], *right = next[2];
	enum binary binary = binary_find(next[1]);

	next += 3;
	if (binary >= NT)
		return compare_files(left, binary, right);
	int order = binary >= EQ ? integer_compare(left, right) : strcmp(left, right);
	return holds[binary] & (order < 0 ? 1 : order ? 4 : 2);
}

static bool test_file(char letter, const char *path)
{
	static const char letters[] = "bcdfpShL";
	static const unsigned short types[] = { S_IFBLK, S_IFCHR,  S_IFDIR, S_IFREG,
		                                S_IFIFO, S_IFSOCK, S_IFLNK, S_IFLNK };
	const char *type = strchr(letters, letter);
	struct stat st;

	if (letter == 'h' || letter == 'L' ? lstat(path, &st) : stat(path, &st))
		return false;
	if (type)
		return (st.st_mode & S_IFMT) == types[type - letters];
	switch (letter) {
	case 'g':
		return st.st_mode & S_ISGID;
	case 'u':
		return st.st_mode & S_ISUID;
	case 'k':
		return st.st_mode & S_ISVTX;
	case 's':
		return st.st_size > 0;
	case 'O':
		return st.st_uid == geteuid();
	case 'G':
		return st.st_gid == getegid();
	default:
		return true;
	}
}

static bool is_dash_letter(const char *word)
{
	return word[0] == '-' && word[1] && !word[2];
}

static bool read_unary(void)
{
	if (!is_dash_letter(*next) || !strchr("bcdefGghkLnOprSstuwxz", next[0][1]))
		die("'%s' is not a unary operator", *next);
	if (end - next < 2)
		die("missing argument after '%s'", *next);
	char letter = next[0][1];
	const char *word = next[1];
	count_t fd;

	next += 2;
	switch (letter) {
	case 'n':
		return *word;
	case 'z':
		return !*word;
	case 't':
		integer_parse(word);
		return number_parse(word, INT_MAX, &fd) && isatty(fd);
	case 'r':
	case 'w':
	case 'x':
		return !faccessat(AT_FDCWD, word,
		                  letter == 'r'   ? R_OK
		                  : letter == 'w' ? W_OK
		                                  : X_OK,
		                  AT_EACCESS);
	default:
		return test_file(letter, word);
	}
}

static bool accept(const char *word)
{
	bool found = next < end && is(*next, word);

	next += found;
	return found;
}

static bool read_or(int nesting);

static bool read_term(int nesting)
{
	bool negate = false;

	while (accept("!"))
		negate = !negate;
	if (next == end)
		die("missing argument after '%s'", end[-1]);
	if (accept("(")) {
		if (nesting == MAX_NESTING)
			die("more than %d nested parentheses", MAX_NESTING);
		bool value = read_or(nesting + 1);
		if (!accept(")"))
			die("missing ')'");
		return value != negate;
	}
	if (end - next >= 3 && binary_find(next[1]) != NONE)
		return read_binary() != negate;
	if (is_dash_letter(*next))
		return read_unary() != negate;
	return (**next++ != '\0') != negate;
}

static bool read_or(int nesting)
{
	bool any = false;

	do {
		bool all = true;

		do
			all &= read_term(nesting);
		while (accept("-a"));
		any |= all;
	} while (accept("-o"));
	return any;
}

static bool read_counted(long count)
{
	if (count <= 1)
		return count == 1 && **next++;
	if (count == 3 && binary_find(next[1]) != NONE)
		return read_binary();
	if (count == 3 && (is(next[1], "-a") || is(next[1], "-o"))) {
		next += 3;
		return next[-2][1] == 'a' ? *next[-3] && *next[-1] : *next[-3] || *next[-1];
	}
	if (count <= 4 && accept("!"))
		return !read_counted(count - 1);
	if (count == 2)
		return read_unary();
	if (count <= 4 && is(next[count - 1], ")") && accept("(")) {
		bool value = read_counted(count - 2);

		next++;
		return value;
	}
	return read_or(0);
}

int main(int argc, char **argv)
{
	failure_status = 2;
	next = argv + 1;
	end = argv + argc;
	if (is(program_invocation_short_name, "[") && (argc < 2 || !is(*--end, "]")))
		die("missing ']'");
	bool value = read_counted(end - next);
	if (next < end)
		die("unexpected '%s'", *next);
	return !value;
}
