#include "experiments/lineup.h"

#include "base/file.h"
#include "cli/passes.h"
#include "deploy/install/huge_page.h"
#include "target/runner/host.h"
#include "target/stop.h"

#include <ctype.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define TMPFS "/dev/shm"

static const char *const exec_mix[] = {
	"true", "echo -n",      "rm -f /nonesuch", "cat f",   "ls d",
	"wc f", "sed s/a/b/ f", "grep hello f",    "sh -c :",
};

static bool is_wanted(const struct lineup *lineup, const char *name)
{
	const struct words *only = &lineup->study->settings->only;

	return !only->count || words_contain(only, name);
}

static const struct config_name *find_name(const struct lineup *lineup, const char *text)
{
	VEC_EACH (name, &lineup->job.config->names)
		if (strcmp(name->name, text) == 0)
			return name;
	return nullptr;
}

static bool is_program_wanted(const struct lineup *lineup, size_t program)
{
	const struct words *only = &lineup->study->settings->only;

	VEC_EACH (text, only) {
		const struct config_name *name = find_name(lineup, *text);

		if (name && name->program == program)
			return true;
	}
	return !only->count;
}

static bool check_name(const struct lineup *lineup, struct place place, const char *name)
{
	return find_name(lineup, name) ||
	       diag_error(lineup->study->diag, place, "%s has no program or name '%s'",
	                  lineup->job.config->path, name);
}

static bool add_command(struct lineup *lineup, struct place place, struct words argv, bool *covered)
{
	struct region *region = lineup->study->region;
	const char *label = words_quote(region, &argv);

	if (!check_name(lineup, place, argv.items[0]))
		return false;
	if (!is_wanted(lineup, argv.items[0]))
		return true;
	covered[find_name(lineup, argv.items[0])->program] = true;
	VEC_EACH (command, &lineup->commands)
		if (strcmp(command->label, label) == 0)
			return true;
	VEC_PUSH(region, &lineup->commands, (struct bench_command){ label, argv, false });
	return true;
}

static bool choose_commands(struct lineup *lineup)
{
	struct region *region = lineup->study->region;
	const struct settings *settings = lineup->study->settings;
	const struct config *config = lineup->job.config;
	bool *covered = REGION_ARRAY(region, bool, config->programs.count), ok = true;

	VEC_EACH (name, &settings->only)
		ok &= check_name(lineup, NOWHERE, *name);
	for (size_t i = 0; settings->mix && i < COUNT_OF(exec_mix); i++) {
		struct words argv = words_split(region, exec_mix[i]);

		if (find_name(lineup, argv.items[0]))
			add_command(lineup, NOWHERE, argv, covered);
	}
	VEC_EACH (text, &settings->benches) {
		struct words argv;

		ok &= study_split(lineup->study, *text, &argv) &&
		      add_command(lineup, NOWHERE, argv, covered);
	}
	if (!settings->mix && !settings->benches.count)
		VEC_EACH (bench, &config->benches)
			ok &= add_command(lineup, bench->place, bench->argv, covered);

	for (size_t i = 0; i < config->programs.count; i++) {
		struct bench_command program = { config->programs.items[i].name, .stopped = true };

		if (!is_program_wanted(lineup, i))
			continue;
		words_add(region, &program.argv, program.label);
		VEC_PUSH(region, &lineup->programs, program);
		if (!covered[i] && !settings->no_main &&
		    !(settings->brief && lineup->commands.count))
			VEC_PUSH(region, &lineup->rest, program);
	}
	return ok;
}

/* A peer's name becomes a folder's and a column's. */
static bool check_peer(const struct study *study, const char *peer, struct words *names)
{
	const char *name = region_copy(study->region, peer, strcspn(peer, "="));
	bool plain = isalnum((unsigned char)*name);

	for (const char *letter = name; *letter; letter++)
		plain &= isalnum((unsigned char)*letter) || strchr("-_+.", *letter);
	if (!plain || !strchr(peer, '=') || !strchr(peer, '=')[1])
		return diag_error(
			study->diag, NOWHERE,
			"--peer %s: give NAME=PATH, with letters, digits and -_+. in NAME", peer);
	if (words_contain(names, name) || text_ends_with(name, STOPPED_SUFFIX))
		return diag_error(study->diag, NOWHERE, "--peer %s: the name '%s' is taken", peer,
		                  name);
	if (access(strchr(peer, '=') + 1, X_OK) != 0)
		return diag_error(study->diag, NOWHERE, "--peer %s: %m", peer);
	words_add(study->region, names, name);
	return true;
}

static bool check_choices(const struct study *study)
{
	struct words names = {};

	words_add_list(study->region, &names, build_names);
	VEC_EACH (name, &study->settings->builds)
		if (!words_contain(&names, *name))
			return diag_error(study->diag, NOWHERE, "--builds: '%s' is not one of %s",
			                  *name, words_join(study->region, &names, ", "));
	WORDS_ADD(study->region, &names, FLOOR, STAGE_SCRATCH, "command", "ratio", "low", "high",
	          "verdict", "shell", "runner", "plan");
	VEC_EACH (peer, &study->settings->peers)
		if (!check_peer(study, *peer, &names))
			return false;
	return !study->settings->run_in || file_is_folder(study->settings->run_in) ||
	       diag_error(study->diag, IN_FILE(study->settings->run_in), "--in needs a folder");
}

static bool state_toolchain(const struct lineup *lineup)
{
	const struct maker *maker = &lineup->maker;
	const struct config *config = lineup->job.config;
	struct result *result = lineup->study->result;
	const char *answer = maker_compile(maker, maker_path(maker, "parts", "libc-name"),
	                                   LIST_OF("libc_name.h"), LIST_OF("-E", "-P"));
	const char *text = answer ? file_read(maker->region, answer, SIZE_MAX, nullptr) : nullptr;
	const char *found = text ? strstr(text, "crunchbench_libc ") : nullptr;
	struct words words = words_split(maker->region, found ? found : "- unknown");

	result_fact(result, "config", "%s, %zu programs", config->path, config->programs.count);
	result_fact(result, "compiler", "%s%s", words_quote(maker->region, &config->cc),
	            config->musl ? " with musl" : "");
	/* The preprocessor puts spaces around the version's dot. */
	result_fact(result, "libc", "%s%s%s", words.items[1], words.count > 2 ? " " : "",
	            words_join(maker->region,
	                       &(struct words){ words.items + 2, words.count - 2, 0 }, ""));
	return answer != nullptr;
}

static bool open_stage(struct lineup *lineup, const char *inside)
{
	const struct study *study = lineup->study;
	struct statvfs status;

	inside = study->settings->stage_in ? study->settings->stage_in : inside;
	if (!inside && access(TMPFS, W_OK) == 0 && statvfs(TMPFS, &status) == 0 &&
	    !(status.f_flag & ST_NOEXEC))
		inside = TMPFS;
	if (!inside)
		result_note(study->result, "Programs cannot run from " TMPFS
		                           " here, so they ran from the work folder.");
	lineup->stage = stage_open(study->region, study->diag,
	                           inside && *inside ? inside : lineup->maker.folder);
	if (lineup->stage)
		result_fact(study->result, "file system", "%s", host_file_system(lineup->stage));
	return lineup->stage != nullptr;
}

struct lineup *lineup_open(const struct study *study, const char *stage_in)
{
	struct region *region = study->region;
	struct lineup *lineup = REGION_NEW(region, struct lineup);

	*lineup = (struct lineup){ .study = study,
		                   .job = study->settings->job,
		                   .keeps_pages = !stage_in };
	if (!check_choices(study) ||
	    !passes_start(region, study->diag, &lineup->job, study->settings->operands.items[0]))
		return nullptr;
	lineup->maker = maker_new(region, study->diag, &lineup->job,
	                          path_join(region, lineup->job.options.work, "bench"));
	if (!choose_commands(lineup) || !state_toolchain(lineup) || !open_stage(lineup, stage_in))
		return nullptr;
	result_fact(study->result, "kernel", "%s", host_kernel());
	result_fact(study->result, "processor", "%s", host_processor());
	return lineup;
}

/* Why the build cannot have the huge page that it wants, whatever the kernel, or null. */
static const char *bars_huge_page(const struct lineup *lineup, const struct build *build)
{
	const char *problem;
	const struct executable *box =
		build->box ? executable_open(lineup->study->region, build->box, &problem) : nullptr;

	return !lineup->keeps_pages         ? "its pages would not stay in memory"
	       : box && huge_page_fits(box) ? nullptr
	                                    : "its code does not fill a huge page";
}

static bool enlist(struct lineup *lineup, struct build *build)
{
	const struct study *study = lineup->study;
	const char *bar = build_wants_huge_page(build) ? bars_huge_page(lineup, build) : nullptr;

	if (bar && study->settings->builds.count)
		result_note(study->result, "The %s build is skipped: %s.", build->name, bar);
	if (bar)
		return true;
	if (build->problem)
		result_note(study->result, "The %s%s build is %s: %s.",
		            build->stopped ? "stopped " : "", build->name,
		            build->entries.count ? "incomplete" : "skipped", build->problem);
	if (!build->entries.count)
		return true;
	diag_progress(study->diag, 0, 0, region_printf(study->region, "copying %s", build->name));
	if (!stage_build(study->region, study->diag, lineup->stage, build))
		return false;
	if (build_wants_huge_page(build) &&
	    !huge_page_make(study->region, build->staged_files.items[0]))
		result_note(study->result,
		            "The %s build is skipped: the kernel gives it no huge page.",
		            build->name);
	else
		VEC_PUSH(study->region, build->stopped ? &lineup->stopped : &lineup->real, *build);
	return true;
}

bool lineup_make(struct lineup *lineup, const char *const *builds, bool stopped)
{
	const struct study *study = lineup->study;

	builds = study->settings->builds.count ? study->settings->builds.items : builds;
	for (enum build_kind kind = 0; kind < PEER; kind++) {
		struct build build = { .name = build_names[kind],
			               .kind = kind,
			               .stopped = stopped };

		if (!text_in_list(build.name, builds))
			continue;
		diag_progress(study->diag, 0, 0,
		              region_printf(study->region, "making %s", build.name));
		if (!build_make(&lineup->maker, &build) || !enlist(lineup, &build))
			return false;
	}
	for (size_t i = 0; !stopped && i < study->settings->peers.count; i++) {
		char *path = region_strdup(study->region, study->settings->peers.items[i]);
		struct build peer = { .name = strsep(&path, "="), .kind = PEER };

		if (!build_adopt(&lineup->maker, &peer, path) || !enlist(lineup, &peer))
			return false;
	}
	diag_progress_end(study->diag);
	return (stopped ? lineup->stopped : lineup->real).count ||
	       diag_error(study->diag, IN_FILE(lineup->job.config->path),
	                  "none of the builds could be made: %s",
	                  value_text(json_array_get(study->result->sections,
	                                            json_array_size(study->result->sections) - 1),
	                             "text"));
}

struct command_list lineup_make_all(struct lineup *lineup, const char *const *builds)
{
	struct command_list all = {};

	if (!lineup->commands.count && !lineup->rest.count) {
		diag_error(lineup->study->diag, IN_FILE(lineup->job.config->path),
		           "these options leave nothing to measure");
		diag_note(lineup->study->diag, "give a command with a bench line or with --bench");
		return all;
	}
	if (!lineup_make(lineup, builds, false) ||
	    (lineup->rest.count && !lineup_make(lineup, builds, true)))
		return all;
	VEC_EACH (command, &lineup->commands)
		VEC_PUSH(lineup->study->region, &all, *command);
	VEC_EACH (program, &lineup->rest)
		VEC_PUSH(lineup->study->region, &all, *program);
	return all;
}

const struct build_list *lineup_builds_for(const struct lineup *lineup,
                                           const struct bench_command *command)
{
	return command->stopped ? &lineup->stopped : &lineup->real;
}

/* Sets where and how the subject runs a staged file, and returns the step that does. */
static struct step *place_subject(const struct lineup *lineup, struct subject *subject,
                                  const char *folder, const char *name)
{
	struct region *region = lineup->study->region;
	const char *run_in = lineup->study->settings->run_in;
	struct step step = {};

	subject->folder = run_in ? run_in : path_join(region, lineup->stage, STAGE_SCRATCH);
	if (lineup->portable) {
		subject->folder = STAGE_SCRATCH;
		folder = path_join(region, "..", path_base(folder));
	}
	WORDS_ADD(region, &subject->environment,
	          region_printf(region, "PATH=%s:" SYSTEM_PATH, folder), "HOME=/");
	step.path = path_join(region, folder, name);
	words_add(region, &step.argv, step.path);
	VEC_PUSH(region, &subject->steps, step);
	return subject->steps.items;
}

bool lineup_subject(const struct lineup *lineup, const struct build *build,
                    const struct bench_command *command, struct subject *subject)
{
	struct region *region = lineup->study->region;
	const char *name = command->argv.items[0];
	const struct build_entry *entry = build_find(build, name);

	if (!entry)
		return false;
	*subject = (struct subject){
		.group = command->stopped ? TO_MAIN : COMMANDS,
		.name = command->label,
		.build = build->name,
		.status = command->stopped ? STOP_STATUS : study_status(lineup->study, name),
	};
	struct step *step = place_subject(lineup, subject, build->folder,
	                                  entry->wrapped ? entry->wrapped : name);
	if (entry->wrapped)
		words_add_all(region, &step->argv, &entry->name->args);
	words_add_list(region, &step->argv, command->argv.items + 1);
	return true;
}

void lineup_add_subjects(const struct lineup *lineup, const struct command_list *commands,
                         struct trial *trial)
{
	struct subject subject;

	VEC_EACH (command, commands)
		VEC_EACH (build, lineup_builds_for(lineup, command))
			if (lineup_subject(lineup, build, command, &subject))
				VEC_PUSH(lineup->study->region, &trial->subjects, subject);
}

bool lineup_add_program(const struct lineup *lineup, struct trial *trial, const char *file,
                        const struct subject *labels)
{
	const struct study *study = lineup->study;
	struct subject subject = *labels;
	const char *staged = file ? stage_file(study->region, study->diag, lineup->stage, file,
	                                       FLOOR, path_base(file))
	                          : nullptr;

	if (!staged)
		return false;
	place_subject(lineup, &subject, path_folder(study->region, staged), path_base(staged));
	VEC_PUSH(study->region, &trial->subjects, subject);
	return true;
}

const char *lineup_floor(const struct lineup *lineup, const char *name, const struct words *flags)
{
	struct words all = {};

	WORDS_ADD(lineup->study->region, &all, "-static", "-nostdlib", "-fno-stack-protector",
	          "-fno-unwind-tables", "-fno-asynchronous-unwind-tables",
	          "-Wl,-z,noseparate-code");
	words_add_all(lineup->study->region, &all, flags);
	return maker_compile(&lineup->maker, maker_path(&lineup->maker, "parts", name),
	                     LIST_OF("floor.c"), all.items);
}
