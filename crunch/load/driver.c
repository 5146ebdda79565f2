#include "load/driver.h"

#include "base/file.h"
#include "base/process.h"
#include "driver/arguments.h"
#include "driver/question.h"

#include <errno.h>
#include <string.h>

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
	bool static_pie;
};

static void sort_args(struct arena *arena, const struct words *args, struct sorted *sorted)
{
	struct arguments arguments = arguments_parse(arena, args);

	VEC_EACH (argument, &arguments) {
		uint32_t kind = 1U << argument->kind;

		if (kind & KIND(FOLDER))
			argument_add_for_linker(arena, &sorted->folders, argument);
		else if (kind & (KIND(INPUT) | KIND(SOURCE) | KIND(LIBRARY) | KIND(LINKER)))
			argument_add_for_linker(arena, &sorted->inputs, argument);
		else if (kind & (KINDS_GENERAL | KIND(LINK) | KIND(PARTIAL)))
			argument_add(arena, &sorted->flags, argument);
		sorted->static_pie |= strcmp(argument->option, "-static-pie") == 0;
	}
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
	answer->commons_pull = !lld || strtol(lld + strlen("LLD "), nullptr, 10) < 15;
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
	          "-Wl," QUESTION_MARKER);
	const char *key = words_quote(arena, &process.argv);
	struct answer *answer = map_get(&drivers->answers, key);
	if (answer)
		return answer;

	stamp_add_command(arena, &pool->stamp, &line->driver);
	const char *text = process_output(arena, &(struct diag){}, line->place, "", &process);
	answer = ARENA_NEW(arena, struct answer);
	answer->args = question_link_command(arena, text ? text : "");
	if (!text || !answer->args.count) {
		/* If the driver is not at fault, the flags are. */
		if (question_check_driver(arena, pool->diag, line->place, &line->driver) &&
		    process_output(arena, pool->diag, line->place, "asking the compiler", &process))
			diag_error(pool->diag, line->place,
			           "with these flags the compiler does not link: %s",
			           words_quote(arena, flags));
		return nullptr;
	}
	answer->clang = strstr(text, "clang version") != nullptr;
	if (!identify_linker(drivers, line, toolchain, answer))
		return nullptr;
	map_put(arena, &drivers->answers, key, answer);
	return answer;
}

bool driver_expand(struct drivers *drivers, const char *program, const struct link_line *line,
                   struct linker_call *call)
{
	struct pool *pool = drivers->pool;
	struct arena *arena = pool->arena;
	struct sorted sorted = {};
	struct words responses = {};

	*call = (struct linker_call){};
	call->driver_args = line->args;
	const char *unread = arguments_expand(arena, line->folder, &call->driver_args, &responses);
	if (unread)
		return diag_error(pool->diag, IN_FILE(unread),
		                  errno == ELOOP ? "response files name each other in a loop"
		                                 : "cannot read the response file: %m");
	VEC_EACH (path, &responses)
		stamp_add(arena, &pool->stamp, *path);
	sort_args(arena, &call->driver_args, &sorted);
	if (sorted.static_pie || words_contain(&line->driver, "-static-pie")) {
		diag_error(pool->diag, line->place, "%s: -static-pie is not supported", program);
		diag_note(pool->diag, "a crunched binary has a fixed address; use -static instead");
		return false;
	}
	struct words tools =
		arguments_select(arena, &sorted.flags, KIND(TOOLCHAIN) | KIND(PROCESSOR));
	words_add_all(arena, &call->toolchain, &line->driver);
	words_add_all(arena, &call->toolchain, &tools);
	const struct answer *answer = ask(drivers, line, &sorted.flags, &call->toolchain);
	if (!answer)
		return false;
	call->linker = answer->linker;
	call->clang = answer->clang;
	call->commons_pull = answer->commons_pull;
	call->args = sorted.folders;
	for (size_t i = 1; i < answer->args.count; i++) {
		if (strcmp(answer->args.items[i], QUESTION_MARKER) != 0) {
			words_add(arena, &call->args, answer->args.items[i]);
			continue;
		}
		call->own_from = call->args.count;
		words_add_all(arena, &call->args, &sorted.inputs);
		call->own_to = call->args.count;
	}
	return true;
}
