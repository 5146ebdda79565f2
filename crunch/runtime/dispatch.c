/* The rules are in rescue(8). A name that is known costs no system call. */
#include "entry.h"

enum { STATUS_UNKNOWN = 127, MAX_LINKS = 40, PATH_SIZE = 4096, LINE_WIDTH = 78 };

static _Bool same(const char *a, const char *b)
{
	while (*a && *a == *b)
		a++, b++;
	return *a == *b;
}

static const char *base_name(const char *path)
{
	const char *base = path;

	for (; *path; path++)
		if (*path == '/')
			base = path + 1;
	return base;
}

static const struct crunch_name *find_exactly(const char *text)
{
	const struct crunch_slot *slots = crunch_index.slots;
	crunch_u32 hash = crunch_hash(text), low = 0;

	for (crunch_u32 high = crunch_index.count; low < high;) {
		crunch_u32 middle = (low + high) / 2;

		if (slots[middle].hash < hash)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < crunch_index.count && slots[low].hash == hash; low++)
		if (same(AT(struct crunch_name, slots[low].name)->text, text))
			return AT(struct crunch_name, slots[low].name);
	return 0;
}

static _Bool is_own_name(const char *path)
{
	const char *base = base_name(path);

	return same(base + (*base == '-'), AT(char, crunch_index.own_name)) ||
	       same(base, AT(char, crunch_index.own_name));
}

static const struct crunch_name *find(const char *path)
{
	const char *base = base_name(path);
	const struct crunch_name *name = find_exactly(base);

	return name || *base != '-' ? name : find_exactly(base + 1);
}

/* Looks up a path's name and then each step of its chain of symlinks. */
static COLD const struct crunch_name *follow(const char *start, _Bool *own)
{
	char path[PATH_SIZE], target[PATH_SIZE];
	const char *step = start;
	word folder = 0;
	long length = text_length(start);

	for (int links = 0; links < MAX_LINKS && length > 0; links++) {
		folder = *step == '/' ? 0 : folder;
		if (folder + length >= PATH_SIZE)
			break;
		for (long i = 0; i < length; i++)
			path[folder + i] = step[i];
		path[folder + length] = '\0';
		/* The kernel makes up /proc/self/exe, so its last word names no program. */
		_Bool named = !same(path, "/proc/self/exe");
		const struct crunch_name *name = named ? find_exactly(base_name(path)) : 0;
		*own = named && is_own_name(path);
		if (name || *own)
			return name;
		folder = base_name(path) - path;
		length = SYSCALL(SYS_READLINKAT, AT_FDCWD, path, target, sizeof(target));
		step = target;
	}
	return 0;
}

/* Writes the manifest's names with their folders or without, one a line or filling lines. */
static COLD _Bool write_names(int fd, _Bool with_folders, _Bool fill)
{
	word column = 0;
	_Bool ok = 1;

	for (const char *record = crunch_manifest; *record; record += text_length(record) + 1) {
		const char *name = with_folders ? record + 1 : base_name(record + 1);

		if (*record != 'N')
			continue;
		if (!fill) {
			ok &= WRITE(fd, name, "\n");
			continue;
		}
		_Bool wrap = column && column + 1 + text_length(name) > LINE_WIDTH;
		column = (wrap ? 0 : column) + 1 + text_length(name);
		ok &= WRITE(fd, wrap ? "\n " : " ", name);
	}
	return fill ? WRITE(fd, "\n") && ok : ok;
}

static COLD _Bool write_help(int fd, const char *self)
{
	return WRITE(fd, "usage: ", self, " PROGRAM [ARG...]\n       ", self,
	             " --list | --list-full | --huge-page | --help\n",
	             "A link with a program's name runs that program. The programs are:\n") &&
	       write_names(fd, 0, 1);
}

static COLD NORETURN void refuse(const char *wanted)
{
	const char *self = AT(char, crunch_index.own_name);

	WRITE(2, self, ": no program '", base_name(wanted), "' in this binary; see '", self,
	      " --list'\n");
	crunch_exit(STATUS_UNKNOWN);
}

/* The binary was called as itself, and the next word names no program. */
static COLD NORETURN void run_option(const char *self, const char *option, const char *wanted)
{
	if (option && same(option, "--list"))
		crunch_exit(!write_names(1, 0, 0));
	if (option && (same(option, "--list-full") || same(option, "--list-long")))
		crunch_exit(!write_names(1, 1, 0));
	if (option && same(option, "--huge-page"))
		crunch_make_huge_page(self);
	if (option && same(option, "--help"))
		crunch_exit(!write_help(1, self));
	if (wanted)
		refuse(wanted);
	write_help(2, self);
	crunch_exit(STATUS_UNKNOWN);
}

const struct crunch_name *crunch_dispatch(word argc, char **argv, const char *exec_path,
                                          word *first)
{
	const char *self = argc ? argv[0] : "";
	const struct crunch_name *name = find(self);

	*first = 0;
	if (name)
		return name;
	_Bool own = is_own_name(self), known = own;
	if (!own && exec_path)
		name = follow(exec_path, &own);
	if (!name && !own)
		name = follow("/proc/self/exe", &own);
	if (name)
		return name;
	/* A renamed copy is known by being run under its file's name, unlike "exec -a other". */
	if (!known && !(exec_path && same(base_name(exec_path), base_name(self))))
		refuse(self);

	word next = 1;
	for (; next < argc; next++) {
		name = find_exactly(base_name(argv[next]));
		if (name) {
			*first = next;
			return name;
		}
		if (!is_own_name(argv[next]) && !same(base_name(argv[next]), base_name(self)))
			break;
	}
	const char *option = next < argc ? argv[next] : 0;
	run_option(base_name(self), option, known ? option : self);
}
