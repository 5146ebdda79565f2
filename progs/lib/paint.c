#include "paint.h"

#include <fnmatch.h>

static struct buffer palette;

static bool terminal_has_colors(void)
{
	static const char globs[][9] = { "*color*", "*direct*", "ansi",  "console",
		                         "linux",   "putty",    "rxvt*", "screen*",
		                         "tmux*",   "vt100",    "xterm*" };
	const char *name = getenv("TERM"), *declared = getenv("COLORTERM");

	for (size_t i = 0; name && i < COUNT(globs); i++)
		if (!fnmatch(globs[i], name, 0))
			return true;
	return declared && *declared;
}

bool paint_start(const char *when)
{
	const char *chosen = getenv("LS_COLORS");

	if (!color_wanted(when, true) || (!(chosen && *chosen) && !terminal_has_colors()))
		return false;
	buffer_add_text(&palette,
	                "rs=0:di=01;34:ln=01;36:pi=33:so=01;35:bd=01;33:cd=01;33:ex=01;32:"
	                "su=37;41:sg=30;43:st=37;44:ow=34;42:tw=30;42:");
	buffer_add_text(&palette, chosen ? chosen : "");
	return true;
}

/* A kind whose color is empty or 0 is shown as the more general kind that it belongs to. */
static bool is_set(const char *key)
{
	struct color color = color_find(palette.data, key);

	return color.size > 2 || strspn(color.size ? color.text : "", "0") < color.size;
}

static const char *kind_of(const struct stat *st)
{
	static const char types[16][3] = { "or", "pi", "cd", "or", "di", "or", "bd", "or",
		                           "fi", "or", "ln", "or", "so", "or", "or", "or" };
	/* The first that fits counts. A file must have all of the bits, or for "ex" any. */
	static const struct {
		char key[3];
		mode_t type, bits;
	} kinds[] = {
		{ "su", S_IFREG, S_ISUID }, { "sg", S_IFREG, S_ISGID },
		{ "ex", S_IFREG, S_IXUSR }, { "tw", S_IFDIR, S_ISVTX | S_IWOTH },
		{ "ow", S_IFDIR, S_IWOTH }, { "st", S_IFDIR, S_ISVTX },
	};
	mode_t mode = st->st_mode | (st->st_mode & 0111 ? S_IXUSR : 0);

	for (size_t i = 0; i < COUNT(kinds); i++)
		if ((mode & (S_IFMT | kinds[i].bits)) == (kinds[i].type | kinds[i].bits) &&
		    is_set(kinds[i].key))
			return kinds[i].key;
	return S_ISREG(mode) && st->st_nlink > 1 && is_set("mh") ? "mh" : types[mode >> 12 & 15];
}

static struct color color_of(const char *name, const struct stat *st)
{
	const char *kind = kind_of(st);
	struct color color = { 0 };

	if (!strcmp(kind, "fi"))
		color = color_find_suffix(palette.data, name);
	return color.text ? color : color_find(palette.data, kind);
}

/* With ln=target, a link has the color of what it leads to. */
static bool links_look_like_targets(void)
{
	struct color color = color_find(palette.data, "ln");

	return color.size == 6 && !memcmp(color.text, "target", 6);
}

struct color paint_of_entry(int dir, const char *name, const struct stat *st)
{
	struct stat behind;

	if (!S_ISLNK(st->st_mode) || !(links_look_like_targets() || is_set("or")))
		return color_of(name, st);
	if (fstatat(dir, name, &behind, 0))
		return color_find(palette.data, "or");
	return color_of(name, links_look_like_targets() ? &behind : st);
}

struct color paint_of_target(int dir, const char *name, const char *text)
{
	/* GNU colors a target only if something else makes it look at the file. */
	bool looks = option['F'] || is_set("or") || is_set("mi") ||
	             (links_look_like_targets() && is_set("ex"));
	struct stat st;

	if (looks && !fstatat(dir, name, &st, 0))
		return color_of(text, &st);
	return color_find(palette.data, is_set("mi") ? "mi" : "or");
}

static void reset(void)
{
	color_set(color_find(palette.data, "rs"));
}

void paint_begin(struct color color)
{
	static bool begun;

	if (!color.text)
		return;
	if (!begun)
		reset();
	begun = true;
	color_set(color);
}

void paint_end(struct color color, bool wrapped)
{
	if (!color.text)
		return;
	reset();
	/* A terminal that scrolled has filled the new line with the name's background. */
	out_text(wrapped ? "\033[K" : "");
}
