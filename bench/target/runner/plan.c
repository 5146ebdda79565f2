#include "plan.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *memory)
{
	if (!memory)
		err(1, "cannot hold the plan");
	return memory;
}

void plan_list_add(struct plan_list *list, char *item)
{
	list->items = checked(realloc(list->items, (list->count + 2) * sizeof(char *)));
	list->items[list->count++] = item;
	list->items[list->count] = NULL;
}

static void take_setting(struct run_plan *plan, const char *key, char *value)
{
	const struct {
		const char *key;
		long *number;
	} numbers[] = { { "rounds", &plan->rounds }, { "least", &plan->least },
		        { "most", &plan->most },     { "warmup", &plan->warmup },
		        { "seed", &plan->seed },     { "cpu", &plan->cpu } };

	for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); i++)
		if (strcmp(key, numbers[i].key) == 0)
			*numbers[i].number = strtol(value, NULL, 10);
	if (strcmp(key, "seconds") == 0)
		plan->seconds = strtod(value, NULL);
	else if (strcmp(key, "timeout") == 0)
		plan->timeout = strtod(value, NULL);
	else if (strcmp(key, "counter") == 0)
		plan_list_add(&plan->counter, value);
}

static void take_detail(struct plan_subject *subject, const char *key, char *value, char **prefix)
{
	struct plan_step **end = &subject->steps, *step = NULL;

	for (; *end; end = &step->next)
		step = *end;
	if (strcmp(key, "exec") == 0 || strcmp(key, "prepare") == 0) {
		step = *end = checked(calloc(1, sizeof(*step)));
		step->timed = *key == 'e';
		step->path = *prefix ? *prefix : value;
		for (; *prefix; prefix++)
			plan_list_add(&step->argv, *prefix);
	} else if (strcmp(key, "arg") == 0 && step) {
		plan_list_add(&step->argv, value);
	} else if (strcmp(key, "env") == 0) {
		plan_list_add(&subject->env, value);
	} else if (strcmp(key, "evict") == 0) {
		plan_list_add(&subject->evict, value);
	} else if (strcmp(key, "folder") == 0) {
		subject->folder = value;
	} else if (strcmp(key, "cgroup") == 0) {
		subject->cgroup = value;
	} else if (strcmp(key, "status") == 0) {
		subject->status = strtol(value, NULL, 10);
	}
}

void plan_read(struct run_plan *plan, const char *path, char **prefix, FILE *echo)
{
	static struct plan_list lines; /* owns the text that the plan points into */
	FILE *file = fopen(path, "re");
	char *line = NULL;
	size_t size = 0;

	if (!file)
		err(1, "%s", path);
	if (getline(&line, &size, file) < 0 || strcmp(line, PLAN_HEADER "\n") != 0)
		errx(1, "%s: not a plan of this version of crunchbench", path);
	fputs(SAMPLES_HEADER "\n", echo);
	while (getline(&line, &size, file) > 0) {
		char *key = checked(strndup(line, strcspn(line, "\n")));

		plan_list_add(&lines, key);
		fprintf(echo, "%s\n", key);
		char *value = plan_split(key);
		if (strcmp(key, "subject") == 0) {
			plan->subjects = checked(realloc(
				plan->subjects, (plan->count + 1) * sizeof(*plan->subjects)));
			plan->subjects[plan->count++] = (struct plan_subject){ .label = value };
		} else if (plan->count) {
			take_detail(&plan->subjects[plan->count - 1], key, value, prefix);
		} else {
			take_setting(plan, key, value);
		}
	}
	free(line);
	fclose(file);
	if (!plan->count)
		errx(1, "%s: the plan has nothing to time", path);
}
