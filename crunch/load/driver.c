#include "load/driver.h"

#include "base/file.h"
#include "base/process.h"

#include <string.h>

/* Stands for the program's own inputs in the question, and so shows their place in the answer. */
#define MARKER "--crunch-inputs"

enum { MAX_RESPONSE_DEPTH = 32, MAX_RESPONSE_SIZE = 64 << 20 };

struct answer {
	enum linker_kind linker;
	bool clang, commons_pull;
	struct words args;
};

/* A driver's command line, sorted by who reads each word. */
struct sorted {
	struct words flags;   /* for the driver */
	struct words folders; /* -L, which the driver puts before its own */
	struct words inputs;  /* for the linker, in order */
};

static bool read_responses(struct pool *pool, const char *folder, const struct words *args,
                           struct words *all, int *budget)
{
	VEC_EACH (arg, args) {
		if (**arg != '@') {
			words_add(pool->arena, all, *arg);
			continue;
		}
		const char *path = path_join(pool->arena, folder, *arg + 1);
		stamp_add(pool->arena, &pool->stamp, path);
		const char *text = file_read(pool->arena, path, MAX_RESPONSE_SIZE, NULL);
		if (!text)
			return diag_error(pool->diag, IN_FILE(path),
			                  "cannot read the response file: %m");
		if (--*budget < 0)
			return diag_error(pool->diag, IN_FILE(path),
			                  "response files name each other in a loop");
		struct words more = words_split(pool->arena, text);
		if (!read_responses(pool, folder, &more, all, budget))
			return false;
		++*budget;
	}
	return true;
}

/* Appends args to all, with each @FILE replaced by the words in it. */
static bool read_response_files(struct pool *pool, const char *folder, const struct words *args,
                                struct words *all)
{
	int budget = MAX_RESPONSE_DEPTH;

	return read_responses(pool, folder, args, all, &budget);
}

static bool has_prefix(const char *word, const char *const *prefixes)
{
	for (; *prefixes; prefixes++)
		if (text_after(word, *prefixes))
			return true;
	return false;
}

/* Flags that only compiling reads, and those that our choice of a fixed address replaces. */
static bool is_irrelevant(const char *flag)
{
	static const char *const prefixes[] = {
		"-W", "-D", "-U", "-I", "-std=", "-M", "-ffile-prefix-map=", "-fdebug-prefix-map=",
		NULL
	};

	return has_prefix(flag, prefixes) ||
	       TEXT_IS(flag, "-static", "-pie", "-no-pie", "-s", "-v", "-pipe", "-rdynamic");
}

static void sort_args(struct arena *arena, const struct words *args, struct sorted *sorted)
{
	for (size_t i = 0; i < args->count; i++) {
		const char *arg = args->items[i],
			   *next = i + 1 < args->count ? args->items[i + 1] : NULL, *rest;

		if (next && TEXT_IS(arg, "-L", "-l", "-u", "-z", "-e", "-T")) {
			WORDS_ADD(arena, arg[1] == 'L' ? &sorted->folders : &sorted->inputs, arg,
			          next);
			i++;
		} else if (next && strcmp(arg, "-Xlinker") == 0) {
			words_add(arena, &sorted->inputs, args->items[++i]);
		} else if (next && TEXT_IS(arg, "-o", "-x", "-D", "-U", "-I", "-MF", "-MT", "-MQ",
		                           "-include", "-isystem", "-idirafter", "-iquote")) {
			i++;
		} else if (next && TEXT_IS(arg, "-B", "-target", "-specs", "--sysroot", "--param",
		                           "-isysroot", "-mllvm", "-Xclang", "-Xassembler")) {
			WORDS_ADD(arena, &sorted->flags, arg, args->items[++i]);
		} else if ((rest = text_after(arg, "-Wl,"))) {
			for (char *list = arena_strdup(arena, rest); list;) {
				const char *word = strsep(&list, ",");

				if (*word)
					words_add(arena, &sorted->inputs, word);
			}
		} else if (text_after(arg, "-L")) {
			words_add(arena, &sorted->folders, arg);
		} else if (arg[0] != '-' || arg[1] == 'l') {
			words_add(arena, &sorted->inputs, arg);
		} else if (!is_irrelevant(arg)) {
			words_add(arena, &sorted->flags, arg);
		}
	}
}

static struct words toolchain_of(struct arena *arena, const struct words *driver,
                                 const struct words *flags)
{
	static const char *const prefixes[] = {
		"-m",     "-B",      "-fuse-ld=",       "--ld-path=", "--target", "--sysroot",
		"-specs", "--specs", "--gcc-toolchain", "-target",    NULL
	};
	struct words toolchain = { 0 };

	words_add_all(arena, &toolchain, driver);
	for (size_t i = 0; i < flags->count; i++) {
		const char *flag = flags->items[i];

		if (has_prefix(flag, prefixes))
			words_add(arena, &toolchain, flag);
		if (TEXT_IS(flag, "-B", "-target", "-specs", "--sysroot", "-mllvm") &&
		    i + 1 < flags->count)
			words_add(arena, &toolchain, flags->items[++i]);
	}
	return toolchain;
}

/* Only the linker itself knows what "ld" is. */
static bool identify_linker(struct drivers *drivers, const struct link_line *line,
                            const struct words *toolchain, struct answer *answer)
{
	struct pool *pool = drivers->pool;
	struct process process = { .folder = line->folder };

	words_add_all(pool->arena, &process.argv, toolchain);
	WORDS_ADD(pool->arena, &process.argv, "-static", "-Wl,--version");
	words_add(pool->arena, &process.environment, "LC_ALL=C");
	const char *key = words_quote(pool->arena, &process.argv);
	const char *text = map_get(&drivers->answers, key);
	if (!text)
		text = process_output(pool->arena, pool->diag, line->place, "running the linker",
		                      &process);
	if (!text)
		return false;
	map_put(pool->arena, &drivers->answers, key, text);
	const char *lld = strstr(text, "LLD ");
	answer->linker = lld ? LINKER_LLD : LINKER_GNU;
	answer->commons_pull = !lld || strtol(lld + strlen("LLD "), NULL, 10) < 15;
	if (lld || strstr(text, "GNU ld ("))
		return true;
	diag_error(pool->diag, line->place, "cannot use %s: it does not follow our linker script",
	           strstr(text, "GNU gold") ? "the linker gold"
	           : strstr(text, "mold ")  ? "the linker mold"
	                                    : "this linker");
	diag_note(pool->diag, "use GNU ld or lld: ldflags -fuse-ld=bfd, or ldflags -fuse-ld=lld");
	return false;
}

static const struct answer *ask(struct drivers *drivers, const struct link_line *line,
                                const struct words *flags, const struct words *toolchain)
{
	struct pool *pool = drivers->pool;
	struct arena *arena = pool->arena;
	struct process process = { .folder = line->folder };

	words_add_all(arena, &process.argv, &line->driver);
	words_add_all(arena, &process.argv, flags);
	WORDS_ADD(arena, &process.argv, drivers->dynamic ? "-no-pie" : "-static", "-###",
	          "-Wl," MARKER);
	const char *key = words_quote(arena, &process.argv);
	struct answer *answer = map_get(&drivers->answers, key);
	if (answer)
		return answer;

	stamp_add_command(arena, &pool->stamp, &line->driver);
	char *text =
		process_output(arena, pool->diag, line->place, "asking the compiler", &process);
	if (!text)
		return NULL;
	answer = ARENA_NEW(arena, struct answer);
	answer->clang = strstr(text, "clang version") != NULL;
	for (char *command; (command = strsep(&text, "\n"));)
		if (*command == ' ' && strstr(command, MARKER))
			answer->args = words_split(arena, command);
	if (!answer->args.count) {
		diag_error(pool->diag, line->place, "'%s' shows no link command when given -###",
		           words_quote(arena, &line->driver));
		diag_note(pool->diag, "the compiler must be gcc or clang, or a wrapper of one");
		return NULL;
	}
	if (!identify_linker(drivers, line, toolchain, answer))
		return NULL;
	map_put(arena, &drivers->answers, key, answer);
	return answer;
}

bool driver_expand(struct drivers *drivers, const char *program, const struct link_line *line,
                   struct linker_call *call)
{
	struct pool *pool = drivers->pool;
	struct arena *arena = pool->arena;
	struct sorted sorted = { 0 };

	*call = (struct linker_call){ 0 };
	if (!read_response_files(pool, line->folder, &line->args, &call->driver_args))
		return false;
	sort_args(arena, &call->driver_args, &sorted);
	if (words_contain(&sorted.flags, "-static-pie") ||
	    words_contain(&line->driver, "-static-pie")) {
		diag_error(pool->diag, line->place, "%s: -static-pie is not supported", program);
		diag_note(pool->diag, "a crunched binary has a fixed address; use -static instead");
		return false;
	}
	call->toolchain = toolchain_of(arena, &line->driver, &sorted.flags);
	const struct answer *answer = ask(drivers, line, &sorted.flags, &call->toolchain);
	if (!answer)
		return false;
	call->linker = answer->linker;
	call->clang = answer->clang;
	call->commons_pull = answer->commons_pull;
	call->args = sorted.folders;
	for (size_t i = 1; i < answer->args.count; i++) {
		if (strcmp(answer->args.items[i], MARKER) != 0) {
			words_add(arena, &call->args, answer->args.items[i]);
			continue;
		}
		call->own_from = call->args.count;
		if (!read_response_files(pool, line->folder, &sorted.inputs, &call->args))
			return false;
		call->own_to = call->args.count;
	}
	return true;
}
