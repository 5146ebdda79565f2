/* Writes a trial in the form that the runner reads. */
#include "measure/plan.h"

#include "base/file.h"

static void put(FILE *stream, const char *key, const char *value)
{
	if (!value)
		return;
	fprintf(stream, "%s ", key);
	for (; *value; value++) {
		if (*value == '\n' || *value == '\\')
			fputc('\\', stream);
		fputc(*value == '\n' ? 'n' : *value, stream);
	}
	fputc('\n', stream);
}

static void put_each(FILE *stream, const char *key, const struct words *values)
{
	VEC_EACH (value, values)
		put(stream, key, *value);
}

void plan_print(struct region *region, const struct trial *trial, FILE *stream)
{
	const struct timing *timing = &trial->timing;

	fprintf(stream, PLAN_HEADER "\nrounds %ld\nleast %ld\nmost %ld\nseconds %g\n",
	        timing->rounds, timing->least, timing->most, timing->seconds);
	fprintf(stream, "warmup %ld\nseed %ld\ncpu %ld\ntimeout %g\n", timing->warmup, timing->seed,
	        timing->cpu, timing->timeout);
	put_each(stream, "counter", &timing->counters);
	put(stream, "context", trial->context);
	VEC_EACH (subject, &trial->subjects) {
		put(stream, "subject", subject_label(region, subject));
		put(stream, "group", subject->group);
		put(stream, "name", subject->name);
		put(stream, "build", subject->build);
		put(stream, "folder", subject->folder);
		put(stream, "cgroup", subject->cgroup);
		fprintf(stream, "status %d\n", subject->status);
		put_each(stream, "env", &subject->environment);
		put_each(stream, "evict", &subject->evict);
		VEC_EACH (step, &subject->steps) {
			put(stream, step->untimed ? "prepare" : "exec", step->path);
			put_each(stream, "arg", &step->argv);
		}
	}
}

bool trial_write_plan(struct region *region, struct diag *diag, const struct trial *trial,
                      const char *path)
{
	struct output output;

	if (!output_open(region, diag, &output, path, 0666))
		return false;
	plan_print(region, trial, output.stream);
	return output_commit(diag, &output);
}
