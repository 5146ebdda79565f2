#include "link/input/driver.h"

#include "base/file.h"
#include "base/process.h"
#include "build/driver/arguments.h"
#include "build/driver/question.h"

#include <errno.h>
#include <string.h>

struct answer {
	const struct linker *linker;
	bool clang;
	struct words args;
};

/* A driver's command line, sorted by who reads each word. */
struct sorted {
	struct words flags;   /* for the driver */
	struct words folders; /* -L, which the driver puts before its own */
	struct words inputs;  /* for the linker, in order */
	bool static_pie;
};

static void sort_args(struct region *region, const struct words *args, struct sorted *sorted)
{
	struct arguments arguments = arguments_parse(region, args);

	VEC_EACH (argument, &arguments) {
		uint32_t kind = 1U << argument->kind;

		if (kind & KIND(FOLDER))
			argument_add_for_linker(region, &sorted->folders, argument);
		else if (kind & (KIND(INPUT) | KIND(SOURCE) | KIND(LIBRARY) | KIND(LINKER)))
			argument_add_for_linker(region, &sorted->inputs, argument);
		else if (kind & (KINDS_GENERAL | KIND(LINK) | KIND(PARTIAL)))
			argument_add(region, &sorted->flags, argument);
		sorted->static_pie |= strcmp(argument->option, "-static-pie") == 0;
	}
}

/* A question with a relative path, such as -B., may have another answer in each folder. */
static const char *key_of(struct region *region, const struct process *process)
{
	struct arguments arguments = arguments_parse(region, &process->argv);
	const char *folder = "";

	VEC_EACH (argument, &arguments)
		if (argument->path && *argument->value != '/')
			folder = process->folder;
	return region_printf(region, "%s %s", folder, words_quote(region, &process->argv));
}

/* What the driver prints. The binary depends on whatever it looks at to find that out. */
static const char *run(struct drivers *drivers, struct diag *diag, const struct link_line *line,
                       const char *what, struct process *process)
{
	struct pool *pool = drivers->pool;

	process->trace =
		trace_new(pool->region, path_join(pool->region, drivers->work, "driver.trace"));
	words_add(pool->region, &process->environment, "LC_ALL=C");
	const char *text = process_output(pool->region, diag, line->place, what, process);
	stamp_add_trace(pool->region, &pool->stamp, process->trace, nullptr);
	return text;
}

static struct linker *describe_linker(struct region *region, const char *text)
{
	const char *lld = strstr(text, "LLD "), *gnu = strstr(text, "GNU ld (");
	struct linker linker = {};

	if (lld) {
		unsigned version = strtoul(lld + strlen("LLD "), nullptr, 10);

		/* lld 14 and binutils 2.38 came out together. */
		linker = (struct linker){
			LINKER_LLD, version + 24, version < 15, version >= 13, {}
		};
	} else if (gnu && (gnu = strstr(gnu, ") 2."))) {
		linker = (struct linker){ LINKER_GNU, strtoul(gnu + strlen(") 2."), nullptr, 10),
			                  .commons_pull = true };
	} else {
		return nullptr;
	}
	for (const char *at = text; (at = strstr(at, "SEARCH_DIR(\""));) {
		at += strlen("SEARCH_DIR(\"");
		words_add(region, &linker.folders, region_copy(region, at, strcspn(at, "\"")));
	}
	return region_copy(region, &linker, sizeof(linker));
}

/* Only the linker itself knows what "ld" is. Given no input, it prints its version and its script.
 */
static const struct linker *identify_linker(struct drivers *drivers, const struct link_line *line,
                                            const struct words *toolchain)
{
	struct pool *pool = drivers->pool;
	struct process process = { .folder = line->folder };

	words_add_all(pool->region, &process.argv, toolchain);
	WORDS_ADD(pool->region, &process.argv, "-static", "-nostdlib", "-Wl,-v,--verbose");
	const char *key = key_of(pool->region, &process);
	const struct linker *linker = map_get(&drivers->answers, key);
	if (linker)
		return linker;
	const char *text = run(drivers, pool->diag, line, "running the linker", &process);
	if (!text)
		return nullptr;
	if ((linker = describe_linker(pool->region, text))) {
		map_put(pool->region, &drivers->answers, key, linker);
		return linker;
	}
	diag_error(pool->diag, line->place, "cannot use %s: it does not follow our linker script",
	           strstr(text, "GNU gold") ? "the linker gold"
	           : strstr(text, "mold ")  ? "the linker mold"
	                                    : "this linker");
	diag_note(pool->diag, "use GNU ld or lld: ldflags -fuse-ld=bfd, or ldflags -fuse-ld=lld");
	return nullptr;
}

static const struct answer *ask(struct drivers *drivers, const struct link_line *line,
                                const struct words *flags, const struct words *toolchain)
{
	struct pool *pool = drivers->pool;
	struct region *region = pool->region;
	struct process process = { .folder = line->folder };

	words_add_all(region, &process.argv, &line->driver);
	words_add_all(region, &process.argv, flags);
	WORDS_ADD(region, &process.argv, drivers->dynamic ? "-no-pie" : "-static", "-###",
	          "-Wl," QUESTION_MARKER);
	const char *key = key_of(region, &process);
	struct answer *answer = map_get(&drivers->answers, key);
	if (answer)
		return answer;

	stamp_add_command(region, &pool->stamp, &line->driver);
	const char *text = run(drivers, &(struct diag){}, line, "", &process);
	answer = REGION_NEW(region, struct answer);
	answer->args = question_link_command(region, text ? text : "");
	if (!text || !answer->args.count) {
		/* If the driver is not at fault, the flags are. */
		if (question_check_driver(region, pool->diag, line->place, &line->driver) &&
		    run(drivers, pool->diag, line, "asking the compiler", &process))
			diag_error(pool->diag, line->place,
			           "with these flags the compiler does not link: %s",
			           words_quote(region, flags));
		return nullptr;
	}
	answer->clang = strstr(text, "clang version") != nullptr;
	if (!(answer->linker = identify_linker(drivers, line, toolchain)))
		return nullptr;
	map_put(region, &drivers->answers, key, answer);
	return answer;
}

bool driver_expand(struct drivers *drivers, const char *program, const struct link_line *line,
                   struct linker_call *call)
{
	struct pool *pool = drivers->pool;
	struct region *region = pool->region;
	struct sorted sorted = {};
	struct words responses = {};

	*call = (struct linker_call){};
	call->driver_args = line->args;
	const char *unread = arguments_expand(region, line->folder, &call->driver_args, &responses);
	if (unread)
		return diag_error(pool->diag, IN_FILE(unread),
		                  errno == ELOOP ? "response files name each other in a loop"
		                                 : "cannot read the response file: %m");
	VEC_EACH (path, &responses)
		stamp_add(region, &pool->stamp, *path);
	sort_args(region, &call->driver_args, &sorted);
	if (sorted.static_pie || words_contain(&line->driver, "-static-pie")) {
		diag_error(pool->diag, line->place, "%s: -static-pie is not supported", program);
		diag_note(pool->diag, "a crunched binary has a fixed address; use -static instead");
		return false;
	}
	struct words tools = arguments_select(region, &sorted.flags, KIND(TOOLCHAIN));
	call->toolchain = arguments_select(region, &line->driver, ~KIND(PROCESSOR));
	words_add_all(region, &call->toolchain, &tools);
	const struct answer *answer = ask(drivers, line, &sorted.flags, &call->toolchain);
	if (!answer)
		return false;
	call->linker = answer->linker;
	call->clang = answer->clang;
	call->args = sorted.folders;
	for (size_t i = 1; i < answer->args.count; i++) {
		if (strcmp(answer->args.items[i], QUESTION_MARKER) != 0) {
			words_add(region, &call->args, answer->args.items[i]);
			continue;
		}
		call->own_from = call->args.count;
		words_add_all(region, &call->args, &sorted.inputs);
		call->own_to = call->args.count;
	}
	return true;
}
