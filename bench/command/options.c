#include "command/options.h"

#include "target/runner/counter.h"

#include <bsd/libutil.h>
#include <bsd/stdlib.h>
#include <sched.h>
#include <stdint.h>
#include <string.h>

enum kind { FLAG, TEXT, LIST, NAME, COMMAS, COUNT, NUMBER, PERCENT, BYTES, CPU, STATUS, JOB };

struct option_spec {
	enum option_set set;
	char letter;
	const char *name, *argument;
	enum kind kind;
	size_t field;
	double least, most;
	const char *help;
};

#define AT(member) offsetof(struct settings, member)
/* clang-format off */
static const struct option_spec specs[] = {
	{ FOR_SUITE, 0, "short", nullptr, FLAG, AT(brief), 0, 0,
	  "fewer builds, less time, and only the summary" },
	{ FOR_WORKLOAD, 0, "preset", "NAME", TEXT, AT(preset), 0, 0,
	  "a shipped workload: configure, make or cc" },
	{ FOR_WORKLOAD, 0, "source", "DIR", TEXT, AT(source), 0, 0,
	  "the autoconf package for configure and make" },
	{ FOR_WORKLOAD, 0, "memory-limit", "SIZE", BYTES, AT(memory_limit), 1 << 20, 1e15,
	  "run in a cgroup with this much memory, such as 32M" },
	{ FOR_LOOPS, 0, "loops", "N", COUNT, AT(loops), 1, 1e7, "times round the loop" },

	{ FOR_CONFIG, 'o', "output", "FILE", JOB, 'o', 0, 0, "the binary's name, as for crunchgen build" },
	{ FOR_CONFIG, 'j', "jobs", "N", JOB, 'j', 0, 0, "build with N jobs at once" },
	{ FOR_CONFIG, 0, "work", "DIR", JOB, 'W', 0, 0, "keep the builds here; by default FILE.work" },
	{ FOR_BUILDS, 0, "builds", "LIST", COMMAS, AT(builds), 0, 0,
	  "only these, such as crunched,huge-page,classic,static" },
	{ FOR_PEERS, 0, "peer", "NAME=PATH", LIST, AT(peers), 0, 0,
	  "add a multicall binary, or a folder of programs" },
	{ FOR_COMMANDS, 0, "bench", "'CMD'", LIST, AT(benches), 0, 0,
	  "time this in place of the config's bench lines" },
	{ FOR_COMMANDS, 0, "mix", nullptr, FLAG, AT(mix), 0, 0,
	  "the same, for the exec mix's commands that it has" },
	{ FOR_PROGRAMS, 0, "only", "LIST", COMMAS, AT(only), 0, 0, "measure only these names" },
	{ FOR_COMMANDS, 0, "no-main", nullptr, FLAG, AT(no_main), 0, 0,
	  "leave out the programs that have no command" },
	{ FOR_STAGE, 0, "dir", "DIR", TEXT, AT(stage_in), 0, 0,
	  "run the builds from here; tmpfs unless it needs a disk" },
	{ FOR_FOLDER, 0, "in", "DIR", TEXT, AT(run_in), 0, 0,
	  "run the commands here, not in a scratch folder" },

	{ FOR_NAMES, 0, "name", "NAME", NAME, AT(names), 0, 0, "name the next operand; repeat for each" },
	{ FOR_NAMES, 0, "reference", "N", COUNT, AT(reference), 1, 1e6,
	  "take ratios to the Nth operand; by default the first" },
	{ FOR_STAT, 0, "paired", nullptr, FLAG, AT(paired), 0, 0,
	  "line N of each file is from the same round" },
	{ FOR_COMPARE, 0, "env", "NAME[=VALUE]", LIST, AT(environment), 0, 0,
	  "pass a variable besides PATH and HOME" },
	{ FOR_COMPARE, 0, "keep-env", nullptr, FLAG, AT(keep_environment), 0, 0, "pass every variable" },
	{ FOR_COMPARE, 0, "evict", "FILE", LIST, AT(evict), 0, 0,
	  "drop this from the page cache before each run" },
	{ FOR_COMPARE | FOR_WORKLOAD, 0, "prepare", "'CMD'", TEXT, AT(prepare), 0, 0,
	  "run this, untimed, before each run" },

	{ FOR_TIMING | FOR_REPEATS, 'n', "rounds", "N", COUNT, AT(timing.rounds), 1, MAX_ROUNDS,
	  "measure N times" },
	{ FOR_TIMING, 0, "seconds", "S", NUMBER, AT(timing.seconds), 0.001, 1e6,
	  "without -n, fill about this long with rounds" },
	{ FOR_TIMING, 'w', "warmup", "N", COUNT, AT(timing.warmup), 0, MAX_ROUNDS,
	  "discard N rounds first; by default up to 30" },
	{ FOR_TIMING, 0, "seed", "N", COUNT, AT(timing.seed), 0, INT32_MAX,
	  "repeat an earlier run's shuffling" },
	{ FOR_TIMING, 0, "cpu", "N|none", CPU, AT(timing.cpu), 0, CPU_SETSIZE - 1,
	  "pin to this processor; by default the last" },
	{ FOR_TIMING | FOR_PROGRAMS, 0, "timeout", "S", NUMBER, AT(timing.timeout), 0, 1e8,
	  "fail if a run takes longer; 0 for never" },
	{ FOR_TIMING | FOR_PROGRAMS, 0, "status", "[NAME=]N|any", STATUS, AT(statuses), 0, 255,
	  "the exit status to expect; by default 0" },
	{ FOR_TIMING, 0, "counters", "LIST|none", COMMAS, AT(timing.counters), 0, 0,
	  "events to count, named as perf names them" },
	{ FOR_RATIOS, 'c', "confidence", "PERCENT", PERCENT, AT(confidence), 50, 99.9999,
	  "of the intervals; by default 95" },
	{ FOR_RATIOS, 0, "min-effect", "PERCENT", PERCENT, AT(least_effect), 0, 1e4,
	  "call no smaller change a difference" },

	{ FOR_OUTPUT, 0, "json", "FILE", TEXT, AT(json), 0, 0,
	  "save the whole result; a FILE of - is stdout" },
	{ FOR_OUTPUT, 0, "csv", "FILE", TEXT, AT(csv), 0, 0, "write the tables as CSV" },
	{ FOR_OUTPUT, 0, "runs", "FILE", TEXT, AT(runs), 0, 0, "write a CSV line for each run" },
	{ FOR_OUTPUT, 0, "markdown", "FILE", TEXT, AT(markdown), 0, 0, "write the result as Markdown" },
	{ FOR_OUTPUT, 0, "html", "FILE", TEXT, AT(html), 0, 0, "write a self-contained report" },
	{ FOR_OUTPUT, 0, "svg", "FILE", TEXT, AT(svg), 0, 0, "draw the page map" },
	{ FOR_OUTPUT, 0, "samples", "DIR", TEXT, AT(samples), 0, 0,
	  "write DIR/1.dat, DIR/2.dat... for ministat" },
	{ FOR_OUTPUT, 0, "baseline", "FILE", TEXT, AT(baseline), 0, 0,
	  "exit with 3 if slower than this saved result" },
	{ FOR_OUTPUT, 0, "threshold", "PERCENT", PERCENT, AT(threshold), 0, 1e6,
	  "by more than this; by default 5" },
	{ FOR_OUTPUT, 'v', "verbose", nullptr, FLAG, AT(verbose), 0, 0, "print the tables of detail too" },
	{ FOR_OUTPUT | FOR_CONFIG, 'q', "quiet", nullptr, JOB, 'q', 0, 0, "no progress and no warnings" },
};
/* clang-format on */

enum { FIRST_LONG_FLAG = 256, HELP_COLUMN = 26 };

static bool parse_number(struct diag *diag, const struct option_spec *spec, const char *text,
                         double *number)
{
	bool whole = spec->kind != NUMBER && spec->kind != PERCENT;
	uint64_t bytes;
	char *end;

	*number = strtod(text, &end);
	bool valid = end != text && (!*end || (spec->kind == PERCENT && strcmp(end, "%") == 0));
	if (spec->kind == BYTES && end != text && expand_number(text, &bytes) == 0) {
		*number = bytes;
		valid = true;
	}
	if (valid && *number >= spec->least && *number <= spec->most &&
	    (!whole || *number == (long)*number))
		return true;
	return diag_error(diag, NOWHERE, "--%s needs a %snumber from %.10g to %.10g, not '%s'",
	                  spec->name, whole ? "whole " : "", spec->least, spec->most, text);
}

static bool take(struct region *region, struct diag *diag, struct settings *settings,
                 const struct option_spec *spec, const char *text)
{
	void *field = (char *)settings + spec->field;
	double number = 0;

	switch (spec->kind) {
	case JOB:
		return job_take_flag(diag, &settings->job, spec->field, text);
	case FLAG:
		return *(bool *)field = true;
	case TEXT:
		*(const char **)field = text;
		return *text ||
		       diag_error(diag, NOWHERE, "--%s is given an empty word", spec->name);
	case NAME:
		while (settings->names.count < settings->operands.count)
			words_add(region, field, nullptr);
		/* fall through */
	case LIST:
		words_add(region, field, text);
		return true;
	case COMMAS:
		for (char *rest = region_strdup(region, text); rest;)
			words_add(region, field, strsep(&rest, ","));
		return true;
	case STATUS:
		words_add(region, field, text);
		text = strchr(text, '=') ? strchr(text, '=') + 1 : text;
		return strcmp(text, "any") == 0 || parse_number(diag, spec, text, &number);
	case NUMBER:
	case PERCENT:
		if (!parse_number(diag, spec, text, &number))
			return false;
		*(double *)field = spec->kind == PERCENT ? number / 100 : number;
		return true;
	default:
		if (spec->kind == CPU && strcmp(text, "none") == 0)
			number = NO_CPU;
		else if (!parse_number(diag, spec, text, &number))
			return false;
		*(long *)field = (long)number;
		return true;
	}
}

static bool settle_counters(struct region *region, struct diag *diag, struct words *counters)
{
	struct words known = {};

	for (unsigned i = 0; counter_name(i); i++)
		words_add(region, &known, counter_name(i));
	if (!counters->count)
		WORDS_ADD(region, counters, "cycles", "instructions", "cache-misses",
		          "branch-misses");
	else if (words_contain(counters, "none"))
		*counters = (struct words){};
	VEC_EACH (name, counters)
		if (!words_contain(&known, *name))
			return diag_error(diag, NOWHERE, "--counters: no event '%s'; there are %s",
			                  *name, words_join(region, &known, ", "));
	return counters->count <= MAX_COUNTERS ||
	       diag_error(diag, NOWHERE, "--counters takes at most %d events", MAX_COUNTERS);
}

/* Names that would outrun the operands, as when they all come last, are given out in order. */
static void settle_names(struct settings *settings)
{
	struct words *names = &settings->names;
	size_t kept = 0;

	if (names->count <= settings->operands.count)
		return;
	VEC_EACH (name, names)
		if (*name)
			names->items[kept++] = *name;
	names->count = kept;
}

bool options_parse(struct region *region, struct diag *diag, struct settings *settings,
                   unsigned sets, int argc, char **argv, bool *help)
{
	struct option options[COUNT_OF(specs) + 2] = { { "help", no_argument, nullptr, 'h' } };
	char letters[2 * COUNT_OF(specs)] = "-h";
	const struct option_spec *by_flag[FIRST_LONG_FLAG + COUNT_OF(specs)] = {};
	size_t count = 1;

	*settings = (struct settings){
		.timing = { .rounds = AUTOMATIC,
		            .warmup = AUTOMATIC,
		            .cpu = AUTOMATIC,
		            .seed = arc4random_uniform(INT32_MAX),
		            .timeout = AUTOMATIC },
		.confidence = 0.95,
		.threshold = 0.05,
		.reference = 1,
	};
	for (const struct option_spec *spec = specs; spec < specs + COUNT_OF(specs); spec++) {
		int flag = spec->letter ? spec->letter : FIRST_LONG_FLAG + (int)(spec - specs);

		if (!(spec->set & sets))
			continue;
		by_flag[flag] = spec;
		options[count++] =
			(struct option){ spec->name, spec->argument != nullptr, nullptr, flag };
		if (spec->letter)
			sprintf(strchr(letters, 0), "%c%s", spec->letter,
			        spec->argument ? ":" : "");
	}
	optind = 0;
	for (int flag; (flag = getopt_long(argc, argv, letters, options, nullptr)) != -1;) {
		if (flag == 'h')
			return *help = true;
		if (flag == 1)
			words_add(region, &settings->operands, optarg);
		else if (!by_flag[flag] || !take(region, diag, settings, by_flag[flag], optarg))
			return false;
	}
	words_add_list(region, &settings->operands, (const char *const *)argv + optind);
	settle_names(settings);
	return settle_counters(region, diag, &settings->timing.counters);
}

void options_describe(unsigned sets, FILE *stream)
{
	for (const struct option_spec *spec = specs; spec < specs + COUNT_OF(specs); spec++) {
		if (!(spec->set & sets))
			continue;
		int width = spec->letter ? fprintf(stream, "  -%c, ", spec->letter)
		                         : fprintf(stream, "  ");
		width += fprintf(stream, "--%s %s", spec->name,
		                 spec->argument ? spec->argument : "");
		fprintf(stream, "%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "",
		        spec->help);
	}
}
