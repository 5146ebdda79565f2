/* Any command, with PATH and the shell pointing at each build in turn. */
#include "base/file.h"
#include "experiments/experiments.h"
#include "experiments/tables.h"
#include "measure/cgroup.h"

#include <string.h>

enum { LEAST_ROUNDS = 6, MOST_ROUNDS = 1000, DEFAULT_LOOPS = 100 };
static const double SECONDS = 10;
#define SYSTEM_SHELL "/bin/sh"

struct workload {
	const struct lineup *lineup;
	const char *name, *folder, *cgroup;
	struct words argv; /* for the build's shell if is_script */
	struct words prepare;
	bool is_script;
	int status; /* the expected one */
};

static bool check_request(const struct study *study)
{
	const struct settings *settings = study->settings;
	const char *preset = settings->preset;

	if (!preset == (settings->operands.count == 1))
		return diag_error(study->diag, NOWHERE, "give either a command or --preset");
	if (preset && !TEXT_IS(preset, "configure", "make", "cc"))
		return diag_error(study->diag, NOWHERE, "--preset %s: choose configure, make or cc",
		                  preset);
	if (preset && (settings->prepare || settings->run_in))
		return diag_error(study->diag, NOWHERE,
		                  "a preset takes neither --prepare nor --in");
	if (preset && strcmp(preset, "cc") != 0 &&
	    (!settings->source || !file_is_folder(settings->source)))
		return diag_error(study->diag, NOWHERE,
		                  "--preset %s needs --source DIR, an autoconf package's folder",
		                  preset);
	return true;
}

static bool use_preset(struct workload *workload)
{
	const struct study *study = workload->lineup->study;
	const struct settings *settings = study->settings;
	struct region *region = study->region;
	const char *script = maker_source(&workload->lineup->maker, "workload.sh");
	const char *loops =
		region_printf(region, "%ld", settings->loops ? settings->loops : DEFAULT_LOOPS);
	struct process set_up = { .log = path_join(region, workload->lineup->maker.folder,
		                                   "preset.log") };

	workload->is_script = true;
	workload->status = study_status(study, settings->preset);
	workload->name = strcmp(settings->preset, "cc") == 0
	                         ? region_printf(region, "%s times cc -c null.c", loops)
	                         : settings->preset;
	workload->folder = set_up.folder =
		path_join(region, workload->lineup->stage, STAGE_SCRATCH);
	WORDS_ADD(region, &workload->argv, script, settings->preset, "run", loops);
	WORDS_ADD(region, &workload->prepare, SYSTEM_SHELL, script, settings->preset, "reset");
	WORDS_ADD(region, &set_up.argv, SYSTEM_SHELL, script, settings->preset, "set-up",
	          settings->source ? path_absolute(region, settings->source) : nullptr);
	diag_progress(study->diag, 0, 0, "setting up the workload");
	return process_run(region, study->diag, NOWHERE, "setting up the workload", &set_up);
}

static bool is_shell_script(const char *path)
{
	char line[64] = "", shell[sizeof(line)] = "", more;
	FILE *file = fopen(path, "re");

	if (file && !fgets(line, sizeof(line), file))
		line[0] = '\0';
	if (file)
		fclose(file);
	return sscanf(line, "#! %63s %c", shell, &more) == 1 && strcmp(shell, SYSTEM_SHELL) == 0;
}

/* One word is a line for the shell; several are a command and its arguments. */
static void use_command(struct workload *workload)
{
	const struct settings *settings = workload->lineup->study->settings;
	struct region *region = workload->lineup->study->region;
	const char *first = settings->operands.items[1];
	/* A line for the shell is known by its first word. */
	size_t name_length = strcspn(first, settings->operands.count == 2 ? " \t" : "");

	workload->status =
		study_status(workload->lineup->study, region_copy(region, first, name_length));
	workload->folder = settings->run_in ? settings->run_in : ".";
	words_add_list(region, &workload->argv, settings->operands.items + 1);
	workload->name = words_join(region, &workload->argv, " ");
	workload->is_script =
		strchr(first, '/') && is_shell_script(path_join(region, workload->folder, first));
	if (workload->argv.count == 1 && !workload->is_script) {
		workload->argv = (struct words){};
		WORDS_ADD(region, &workload->argv, "-c", first);
		workload->is_script = true;
	}
	if (settings->prepare)
		WORDS_ADD(region, &workload->prepare, SYSTEM_SHELL, "-c", settings->prepare);
}

/* make ignores SHELL in the environment, but not among its flags, where spaces are escaped. */
static const char *make_flags(struct region *region, const char *shell)
{
	char *rest = region_strdup(region, shell);
	struct words parts = {};

	while (rest)
		words_add(region, &parts, strsep(&rest, " "));
	return region_printf(region, "MAKEFLAGS=SHELL=%s", words_join(region, &parts, "\\ "));
}

static bool add_subject(const struct workload *workload, const struct build *build,
                        struct trial *trial)
{
	const struct study *study = workload->lineup->study;
	struct region *region = study->region;
	const char *first = workload->argv.items[0], *search = getenv("PATH"),
		   *home = getenv("HOME");
	const char *shell =
		build_find(build, "sh") ? path_join(region, build->folder, "sh") : SYSTEM_SHELL;
	struct subject subject = { COMMANDS,
		                   workload->name,
		                   build->name,
		                   .folder = workload->folder,
		                   .cgroup = workload->cgroup,
		                   .status = workload->status };
	struct step step = { .path = workload->is_script ? shell
		                     : build_find(build, first)
		                             ? path_join(region, build->folder, first)
		                     : strchr(first, '/') ? first
		                                          : process_find(region, first) };

	if (!step.path)
		return diag_error(study->diag, NOWHERE,
		                  "cannot run '%s': no such executable in PATH", first);
	if (!build_find(build, "sh"))
		result_note(study->result, "The %s build has no sh, so it uses " SYSTEM_SHELL ".",
		            build->name);
	WORDS_ADD(region, &subject.environment,
	          region_printf(region, "PATH=%s:%s", build->folder, search ? search : SYSTEM_PATH),
	          region_printf(region, "HOME=%s", home ? home : "/"),
	          region_printf(region, "SHELL=%s", shell),
	          region_printf(region, "CONFIG_SHELL=%s", shell), make_flags(region, shell));
	/* Cached pages are charged to whoever read them first. */
	if (workload->cgroup)
		subject.evict = build->staged_files;
	if (workload->prepare.count)
		VEC_PUSH(region, &subject.steps,
		         (struct step){ SYSTEM_SHELL, workload->prepare, true });
	WORDS_ADD(region, &step.argv, workload->is_script ? shell : nullptr);
	words_add_all(region, &step.argv, &workload->argv);
	VEC_PUSH(region, &subject.steps, step);
	VEC_PUSH(region, &trial->subjects, subject);
	return true;
}

static void add_table(const struct study *study, const struct trial *trial)
{
	struct table table = table_new(study->result, "workload",
	                               region_printf(study->region, "Workload '%s': medians",
	                                             trial->subjects.items->name));

	study_state_confidence(study);
	VEC_EACH (subject, &trial->subjects) {
		table_row(&table);
		table_text(&table, "build", subject->build);
		table_number(&table, "real ms", 1, stats_median(&subject->samples[WALL]) / 1e3);
		table_part(&table, "user ms", 1, stats_median(&subject->samples[USER]) / 1e3);
		table_part(&table, "system ms", 1, stats_median(&subject->samples[SYSTEM]) / 1e3);
		table_number(&table, "faults", 0, stats_median(&subject->samples[MINOR_FAULTS]));
		table_number(&table, "major faults", 0,
		             stats_median(&subject->samples[MAJOR_FAULTS]));
		table_number(&table, "peak KiB", 0, stats_median(&subject->samples[PEAK_KIB]));
		study_add_counters(&table, trial, subject);
		tables_add_ratio(study, &table, trial, subject);
	}
}

bool experiment_workload(const struct study *study)
{
	long limit = study->settings->memory_limit;
	struct trial trial = study_trial(study, SECONDS, LEAST_ROUNDS, MOST_ROUNDS);
	struct workload workload = {};

	if (!check_request(study))
		return false;
	if (limit && !(workload.cgroup = cgroup_make(study->region, limit))) {
		result_note(study->result,
		            "The workload is skipped: a memory limit needs the right to "
		            "make a cgroup, which root has.");
		return true;
	}
	if (limit)
		result_fact(study->result, "memory limit", "%ld KiB", limit >> 10);
	struct lineup *lineup = lineup_open(study, limit ? "" : nullptr);
	if (!lineup || !lineup_make(lineup, USUAL_BUILDS, false))
		return false;
	workload.lineup = lineup;
	if (!study->settings->preset)
		use_command(&workload);
	else if (!use_preset(&workload))
		return false;
	VEC_EACH (build, &lineup->real)
		if (!add_subject(&workload, build, &trial))
			return false;
	if (!trial_run(study->region, study->diag, &trial))
		return false;
	add_table(study, &trial);
	result_trial(study->result, &trial, "Runs of the workload", false);
	return true;
}
