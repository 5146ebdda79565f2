/* crunchgen size: where the bytes are. */
#include "cli/command.h"
#include "cli/subject.h"

#include <bsd/libutil.h>

struct request {
	struct job job;
	const char *before;
	uint64_t budget, top;
	bool json, has_budget;
};

static bool read_size(struct diag *diag, const char *flag, const char *text, uint64_t *number)
{
	return (*text >= '0' && *text <= '9' && expand_number(text, number) == 0) ||
	       diag_error(diag, NOWHERE, "%s %s: expected a number, such as 3800000 or 512K", flag,
	                  text);
}

static bool take_flag(struct diag *diag, struct request *request, int flag)
{
	switch (flag) {
	case 'J':
		return request->json = true;
	case 'D':
		request->before = optarg;
		return true;
	case 'B':
		request->has_budget = true;
		return read_size(diag, "--budget", optarg, &request->budget);
	case 'T':
		return read_size(diag, "--top", optarg, &request->top);
	default:
		return job_take_flag(diag, &request->job, flag, optarg);
	}
}

static int run(struct region *region, struct diag *diag, int argc, char **argv)
{
	static const struct option options[] = { JOB_OPTIONS,
		                                 { "json", 0, nullptr, 'J' },
		                                 { "diff", 1, nullptr, 'D' },
		                                 { "budget", 1, nullptr, 'B' },
		                                 { "top", 1, nullptr, 'T' },
		                                 {} };
	struct request request = {};

	for (int flag; (flag = getopt_long(argc, argv, JOB_FLAGS, options, nullptr)) != -1;)
		if (!take_flag(diag, &request, flag))
			return STATUS_USAGE;
	if (argc - optind > 1)
		return STATUS_USAGE;
	const char *path = subject_default(region, diag, argv[optind]);
	const json_t *before = path && request.before ? subject_report(region, diag, (struct job){},
	                                                               request.before)
	                                              : nullptr;
	const json_t *report = path && (before || !request.before)
	                               ? subject_report(region, diag, request.job, path)
	                               : nullptr;
	if (!report)
		return STATUS_FAILED;

	const json_t *shown = before ? size_compare(region, before, report) : report;
	if (request.json) {
		json_dumpf(shown, stdout, JSON_INDENT(1));
		putchar('\n');
	} else if (before) {
		size_print_change(shown, request.top);
	} else {
		size_print(region, report, request.top);
	}
	uint64_t size = size_number(report, "file");
	if (!request.has_budget || size <= request.budget)
		return STATUS_OK;
	fflush(stdout);
	diag_error(diag, IN_FILE(path), "%llu bytes is %llu over the budget",
	           (unsigned long long)size, (unsigned long long)(size - request.budget));
	return STATUS_FAILED;
}

const struct command command_size = {
	.name = "size",
	.synopsis =
		"[--json] [--top N] [--budget BYTES] [--diff BEFORE] [BINARY | CONF | REPORT.json]",
	.summary = "account for every byte of a crunched binary",
	.help = "  --json         print the report as JSON, to keep or to process\n"
		"  --top N        show the N largest rows\n"
		"  --budget BYTES exit with status 1 if the file is larger; K and M are "
		"understood\n"
		"  --diff BEFORE  show what changed since another binary, config or report\n"
		"A config is built first, with these options:\n" JOB_HELP "\n"
		"columns, in bytes:\n"
		"  exclusive      used by this program only\n"
		"  shared         its even share of what others use too\n"
		"  saving         what removing it would save, at least\n"
		"  alone          its code and data if linked alone, without headers and padding\n"
		"  text, rodata, data   exclusive plus shared, by kind; bss takes no room in the "
		"file\n"
		"\n"
		"Example:\n"
		"  crunchgen size --json box >before.json\n"
		"  crunchgen size --diff before.json --budget 512K box.conf\n",
	.run = run,
};
