#include "measure/trial.h"

#include <string.h>

const char *subject_label(struct region *region, const struct subject *subject)
{
	if (!subject->build)
		return subject->name;
	return region_printf(region, "%s: %s", subject->build, subject->name);
}

static bool same(const char *one, const char *other)
{
	return one && other ? strcmp(one, other) == 0 : one == other;
}

const struct subject *trial_find(const struct trial *trial, const char *group, const char *name,
                                 const char *build)
{
	VEC_EACH (subject, &trial->subjects)
		if (same(subject->name, name) && same(subject->build, build) &&
		    same(subject->group, group))
			return subject;
	return nullptr;
}
