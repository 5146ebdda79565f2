#include "command/deliver.h"

#include "base/file.h"
#include "cli/command.h"
#include "result/baseline.h"
#include "result/print.h"

#include <string.h>
#include <unistd.h>

struct form {
	const char *path;
	void (*print)(const struct result *result, FILE *stream);
	const char *start, *mark; /* that every such file has */
};

VEC_NAMED(forms, struct form);

static struct forms wanted_forms(const struct study *study)
{
	const struct settings *settings = study->settings;
	const struct form all[] = {
		{ settings->json, print_json, "{", "\"crunchbench\"" },
		{ settings->csv, print_csv, "table", "\n" },
		{ settings->runs, print_runs, "command,build,round,", "\n" },
		{ settings->markdown, print_markdown, "- ", "\n### " },
		{ settings->html, print_html, "<!DOCTYPE html>", "<title>crunchbench report" },
		{ settings->svg, print_svg, "<svg ", "role='img' font-family='sans-serif'" },
	};
	struct forms forms = {};

	for (size_t i = 0; i < COUNT_OF(all); i++)
		if (all[i].path)
			VEC_PUSH(study->region, &forms, all[i]);
	return forms;
}

static bool is_stdout(const struct form *form)
{
	return TEXT_IS(form->path, "-", "/dev/stdout");
}

/* The same for every way of writing one place, whether or not the file exists yet. */
static const char *destination(struct region *region, const struct form *form)
{
	if (is_stdout(form))
		return "-";
	return path_join(region, path_real(region, path_folder(region, form->path)),
	                 path_base(form->path));
}

bool deliver_check(const struct study *study, struct result *baseline)
{
	const struct settings *settings = study->settings;
	struct forms forms = wanted_forms(study);
	struct words paths = {};

	VEC_EACH (form, &forms) {
		const char *path = destination(study->region, form);
		struct output output;

		if (words_contain(&paths, path))
			return diag_error(study->diag, NOWHERE, "two outputs go to '%s'",
			                  form->path);
		words_add(study->region, &paths, path);
		if (is_stdout(form))
			continue;
		bool is_earlier = file_starts_with(form->path, form->start) &&
		                  file_contains(study->region, form->path, form->mark);
		if (!output_may_replace(study->diag, form->path, "report", is_earlier,
		                        &settings->operands) ||
		    !output_open(study->region, study->diag, &output, form->path, 0666))
			return false;
		output_discard(&output);
	}
	return (!settings->baseline || result_load(baseline, study->diag, settings->baseline)) &&
	       (!settings->samples ||
	        file_make_folders(study->region, study->diag, settings->samples));
}

static bool write_form(const struct study *study, const struct form *form)
{
	struct output output = { .stream = stdout };

	if (!is_stdout(form) && !output_open(study->region, study->diag, &output, form->path, 0666))
		return false;
	form->print(study->result, output.stream);
	if (is_stdout(form))
		return true;
	if (ftell(output.stream) != 0)
		return output_commit(study->diag, &output);
	output_discard(&output);
	return diag_error(study->diag, IN_FILE(form->path),
	                  "not written: this result has no page map");
}

static bool write_samples(const struct study *study, const char *folder)
{
	size_t number = 0;

	VALUE_EACH (section, study->result->root, "sections") {
		VALUE_EACH (series, section, "series") {
			const char *path =
				region_printf(study->region, "%s/%zu.dat", folder, ++number);
			struct output output;

			const char *old = file_is_regular(path) ? file_read(study->region, path,
			                                                    SIZE_MAX, nullptr)
			                                        : nullptr;
			if (!output_may_replace(study->diag, path, "list of samples",
			                        old && !old[strspn(old, "0123456789.\n")],
			                        nullptr) ||
			    !output_open(study->region, study->diag, &output, path, 0666))
				return false;
			VALUE_EACH (time, series, metric_names[WALL])
				fprintf(output.stream, "%.3f\n", json_number_value(time));
			if (!output_commit(study->diag, &output))
				return false;
		}
	}
	return true;
}

int deliver(const struct study *study, const struct result *baseline)
{
	const struct settings *settings = study->settings;
	struct forms forms = wanted_forms(study);
	bool terminal = true, ok = true;
	int regressed = 0;

	if (settings->baseline)
		regressed =
			baseline_compare(study->result, study->diag, baseline, settings->baseline,
		                         settings->confidence, settings->threshold);
	VEC_EACH (form, &forms) {
		terminal &= !is_stdout(form);
		/* A failed check must not become the next run's baseline. */
		if (regressed && path_same(form->path, settings->baseline))
			diag_warning(study->diag, IN_FILE(form->path), "the baseline is kept");
		else
			ok &= write_form(study, form);
	}
	if (terminal)
		print_terminal(study->result, stdout, settings->verbose);
	if (settings->samples)
		ok &= write_samples(study, settings->samples);
	if (!ok || regressed < 0)
		return STATUS_FAILED;
	if (!regressed)
		return STATUS_OK;
	fflush(stdout);
	diag_error(study->diag, IN_FILE(settings->baseline),
	           "%d command%s slower by more than %g%%", regressed,
	           regressed == 1 ? " is" : "s are", settings->threshold * 100);
	return STATUS_REGRESSED;
}
