#include "lib/account.h"
#include "lib/trail.h"

#include <sys/sysmacros.h>

/* Positions in /proc/PID/stat, as proc(5) numbers them. */
enum {
	PID = 1,
	PPID = 4,
	PGID,
	SID,
	TTY,
	FLAGS = 9,
	UTIME = 14,
	STIME,
	PRIORITY = 18,
	NICE,
	START = 22,
	VSIZE,
	RSS,
	VALUES
};

struct process {
	long long values[VALUES];
	unsigned ids[2][2]; /* By enum account_kind: the real and the effective one. */
	char state;
	const char *name;
};

/* Columns that are not a value of /proc/PID/stat as it stands. */
enum {
	STATE = VALUES,
	NAME,
	ARGUMENTS,
	TIME,
	ELAPSED,
	STARTED,
	CPU,
	UID,
	GID,
	RUSER,
	EUSER,
	RGROUP,
	EGROUP
};

static const struct field {
	char name[7], heading[8];
	signed char width, kind;
} fields[] = {
	{ "pid", "PID", 7, PID },
	{ "ppid", "PPID", 7, PPID },
	{ "pgid", "PGID", 7, PGID },
	{ "sid", "SID", 7, SID },
	{ "tty", "TTY", -8, TTY },
	{ "nice", "NI", 3, NICE },
	{ "ni", "NI", 3, NICE },
	{ "pri", "PRI", 3, PRIORITY },
	{ "vsz", "VSZ", 8, VSIZE },
	{ "rss", "RSS", 7, RSS },
	{ "s", "S", -1, STATE },
	{ "stat", "STAT", -4, STATE },
	{ "comm", "COMMAND", -15, NAME },
	{ "args", "COMMAND", -27, ARGUMENTS },
	{ "cmd", "CMD", -27, ARGUMENTS },
	{ "ucmd", "CMD", -15, NAME },
	{ "time", "TIME", 8, TIME },
	{ "etime", "ELAPSED", 11, ELAPSED },
	{ "stime", "STIME", -5, STARTED },
	{ "pcpu", "%CPU", 4, CPU },
	{ "uid", "UID", 5, UID },
	{ "gid", "GID", 5, GID },
	{ "ruser", "RUSER", -8, RUSER },
	{ "user", "USER", -8, EUSER },
	{ "rgroup", "RGROUP", -8, RGROUP },
	{ "group", "GROUP", -8, EGROUP },
};

struct column {
	const char *heading;
	int width, kind;
};

/* One value of an option that selects processes. */
struct criterion {
	int letter;
	long long number;
	const char *text;
};

static struct buffer columns, criteria;
static long long ticks_per_second, uptime;

static void add_columns(const char *list)
{
	struct buffer copy = { 0 };

	buffer_add_text(&copy, list);
	for (char *rest = copy.data, *word; rest;) {
		/* A heading runs to the end of the argument, unless it is empty. */
		char *mark = rest + strcspn(rest, "=, ");
		bool titled = *mark == '=' && mark[1] && mark[1] != ',';
		char *heading = word = strsep(&rest, titled ? "" : ", ");
		const struct field *field = fields;

		strsep(&heading, "=");
		while (strcmp(field->name, word) != 0)
			if (++field == fields + COUNT(fields))
				die("unknown field '%s'", word);
		struct column column = { heading ? heading : field->heading, field->width,
			                 field->kind };
		int size = strlen(column.heading);
		if (size > abs(column.width))
			column.width = column.width < 0 ? -size : size;
		buffer_add(&columns, &column, sizeof column);
	}
}

static void take_option(int letter, char *value)
{
	if (letter == 'o')
		add_columns(value);
	for (char *word; letter != 'o' && (word = strsep(&value, ", "));) {
		struct criterion criterion = { letter, 0,
			                       word + (strncmp(word, "/dev/", 5) ? 0 : 5) };

		if (letter == 'p' || letter == 'g')
			criterion.number = number_or_die(word, INT_MAX);
		else if (letter != 't')
			criterion.number = account_id(letter == 'G' ? GROUP : USER, word);
		buffer_add(&criteria, &criterion, sizeof criterion);
	}
}

static bool load(const char *pid, const char *file, struct buffer *text)
{
	char path[64];

	snprintf(path, sizeof path, "/proc/%.20s/%s", pid, file);
	return file_load(path, text);
}

static long long next_value(const char **text)
{
	count_t value;

	*text += strspn(*text, " \t");
	bool negative = **text == '-';
	*text += negative;
	number_scan(text, 10, &value);
	*text += strcspn(*text, " \t\n");
	return negative ? -(long long)value : (long long)value;
}

/* False if the process is gone. */
static bool process_load(const char *pid, struct process *process)
{
	static struct buffer stat, status;

	if (!load(pid, "stat", &stat) || !load(pid, "status", &status))
		return false;
	/* The name may itself hold parentheses and spaces. */
	char *open = strchr(stat.data, '('), *close = strrchr(stat.data, ')');
	const char *at = stat.data;
	if (!open || !close)
		return false;
	*process = (struct process){ .values[PID] = next_value(&at),
		                     .state = close[2],
		                     .name = open + 1 };
	*close = '\0';
	at = close + 3;
	for (int i = PPID; i < VALUES; i++)
		process->values[i] = next_value(&at);
	process->values[VSIZE] /= 1024;
	process->values[RSS] *= getpagesize() / 1024;
	for (at = status.data; (at = strchr(at, '\n')) && at[1];) {
		at++;
		if (!strncmp(at + 1, "id:", 3) && (*at == 'U' || *at == 'G')) {
			unsigned *ids = process->ids[*at == 'G'];

			at += 4;
			ids[0] = next_value(&at);
			ids[1] = next_value(&at);
		}
	}
	return true;
}

static const char *terminal_text(char room[NUMBER_ROOM], dev_t device)
{
	unsigned high = major(device), low = minor(device);

	if (!device)
		return "?";
	if (high >= 136 && high <= 143)
		snprintf(room, NUMBER_ROOM, "pts/%u", (high - 136) * 256 + low);
	else if (high == 4)
		snprintf(room, NUMBER_ROOM, low < 64 ? "tty%u" : "ttyS%u",
		         low < 64 ? low : low - 64);
	else
		snprintf(room, NUMBER_ROOM, "%u,%u", high, low);
	return room;
}

static bool is_selected(const struct process *process, const struct process *self)
{
	const struct criterion *list = (struct criterion *)criteria.data;
	const long long *values = process->values;
	bool leader = values[PID] == values[SID];
	char room[NUMBER_ROOM];

	for (size_t i = 0; i < criteria.size / sizeof *list; i++) {
		int letter = list[i].letter;
		long long value = letter == 'p'   ? values[PID]
		                  : letter == 'g' ? values[SID]
		                                  : process->ids[letter == 'G'][letter == 'u'];

		if (letter == 't' ? !strcmp(list[i].text, terminal_text(room, values[TTY]))
		                  : list[i].number == value)
			return true;
	}
	if (!criteria.size && !option_last("Aadex"))
		return process->ids[USER][1] == self->ids[USER][1] &&
		       values[TTY] == self->values[TTY];
	return option_last("Aex") || (!leader && (option['d'] || (option['a'] && values[TTY])));
}

static const char *duration_text(char room[NUMBER_ROOM], long long ticks, bool with_hours)
{
	unsigned seconds = ticks > 0 ? ticks / ticks_per_second : 0;

	snprintf(room, NUMBER_ROOM, "%u-%02u:%02u:%02u", seconds / 86400, seconds / 3600 % 24,
	         seconds / 60 % 60, seconds % 60);
	return room + (seconds >= 86400 ? 0 : with_hours || seconds >= 3600 ? 2 : 5);
}

static const char *command_text(const struct process *process, bool arguments)
{
	static struct buffer text;
	char room[NUMBER_ROOM];

	text.size = 0;
	if (arguments)
		load(number_text(room, process->values[PID]), "cmdline", &text);
	while (text.size && !text.data[text.size - 1])
		text.size--;
	if (!text.size) {
		buffer_add_text(&text, arguments ? "[" : "");
		buffer_add_text(&text, process->name);
		buffer_add_text(&text, arguments ? "]" : "");
	}
	for (size_t i = 0; i < text.size; i++)
		if ((unsigned char)text.data[i] < ' ')
			text.data[i] = text.data[i] ? '?' : ' ';
	return text.data;
}

static const char *cell_text(char room[NUMBER_ROOM], const struct process *process, int kind)
{
	const long long *values = process->values;
	long long used = values[UTIME] + values[STIME], age = uptime - values[START];
	time_t started = time(NULL) - age / ticks_per_second;
	struct tm local;

	switch (kind) {
	case TTY:
		return terminal_text(room, values[TTY]);
	case NAME:
	case ARGUMENTS:
		return command_text(process, kind == ARGUMENTS);
	case TIME:
	case ELAPSED:
		return duration_text(room, kind == TIME ? used : age, kind == TIME);
	case UID:
	case GID:
		return number_text(room, process->ids[kind == GID][1]);
	case RUSER:
	case EUSER:
		return account_name(USER, process->ids[USER][kind == EUSER], room);
	case RGROUP:
	case EGROUP:
		return account_name(GROUP, process->ids[GROUP][kind == EGROUP], room);
	case STARTED:
		strftime(room, NUMBER_ROOM, age / ticks_per_second < 86400 ? "%H:%M" : "%b%d",
		         localtime_r(&started, &local));
		return room;
	case STATE:
		snprintf(room, NUMBER_ROOM, "%c", process->state);
		return room;
	case CPU:
		used = age > 0 ? used * 1000 / age : 0;
		snprintf(room, NUMBER_ROOM, "%d.%d", (int)(used / 10), (int)(used % 10));
		return room;
	default:
		snprintf(room, NUMBER_ROOM, "%lld", values[kind]);
		return room;
	}
}

/* Prints a process or, for NULL, the headings unless all are empty. */
static void show_row(const struct process *process)
{
	const struct column *list = (struct column *)columns.data;
	size_t count = columns.size / sizeof *list;
	bool visible = process;
	char room[NUMBER_ROOM];

	for (size_t i = 0; i < count; i++)
		visible |= *list[i].heading != '\0';
	for (size_t i = 0; visible && i < count; i++) {
		bool last = i + 1 == count;

		out_padded(process ? cell_text(room, process, list[i].kind) : list[i].heading,
		           last && list[i].width < 0 ? 0 : list[i].width);
		out_char(last ? '\n' : ' ');
	}
}

static const char *default_columns(const char *bsd_letters)
{
	if (strchr(bsd_letters, 'u'))
		return "user,pid,pcpu,vsz,rss,tty,stat,stime,time,args";
	if (option['l'])
		return option['f'] ? "s,user,pid,ppid,pri,ni,vsz,stime,tty,time,cmd"
		                   : "s,uid,pid,ppid,pri,ni,vsz,tty,time,ucmd";
	if (option['f'])
		return "user,pid,ppid,pcpu,stime,tty,time,cmd";
	return *bsd_letters ? "pid,tty,stat,time,args" : "pid,tty,time,ucmd";
}

int main(int argc, char **argv)
{
	struct buffer listing = { 0 };
	struct process self, process;
	struct timespec now;
	size_t offset = 0;
	bool found = false;

	/* By POSIX this selects the user x, which nobody who types it means. */
	if (argc > 1 && !strcmp(argv[1], "-aux"))
		argv[1]++;
	option_hook = take_option;
	argv = options_parse(argv, "AadefG:g:lo:p:t:U:u:wx",
	                     "[-Aadeflwx] [-o FIELDS] [-GgptUu LIST] [aux] [PID...]");
	const char *bsd_letters = *argv && !is_digit(**argv) ? *argv++ : "";
	if (bsd_letters[strspn(bsd_letters, "auxw")])
		usage();
	/* A bare process ID is BSD's syntax too, and so chooses its columns. */
	if (*argv && !*bsd_letters)
		bsd_letters = "w";
	for (; *argv; argv++)
		take_option('p', *argv);
	option['A'] |= strpbrk(bsd_letters, "ax") != NULL;
	if (!columns.size)
		add_columns(default_columns(bsd_letters));
	ticks_per_second = sysconf(_SC_CLK_TCK);
	clock_gettime(CLOCK_BOOTTIME, &now);
	uptime = now.tv_sec * ticks_per_second + now.tv_nsec * ticks_per_second / 1000000000;
	if (!process_load("self", &self) || !listing_load(open("/proc", O_RDONLY), &listing))
		die("/proc is not mounted");
	show_row(NULL);
	for (const struct listed *listed; (listed = listing_next(&listing, &offset));) {
		if (is_digit(*listed->name) && process_load(listed->name, &process) &&
		    is_selected(&process, &self)) {
			show_row(&process);
			found = true;
		}
	}
	return finish() || !found;
}
