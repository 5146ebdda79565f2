#include "link/target/target.h"

#include <assert.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

struct survey {
	struct region *region;
	struct diag *diag;
	struct target *target;
	uint32_t abi;             /* the e_flags that all objects must agree on */
	unsigned level;           /* of the program that needs the least of its processor */
	const struct link *paths; /* one that has a run path */
	VEC(struct link_input) shared;
};

static bool check_machine(struct survey *survey, const struct link *link,
                          const struct object *object)
{
	const struct machine *machine = survey->target->machine;
	uint32_t abi = object->flags & machine->abi_flags;

	if (object->machine == machine && (!abi || !survey->abi || abi == survey->abi)) {
		survey->abi |= abi;
		return true;
	}
	diag_error(survey->diag, link->line->place,
	           "%s: %s is for the machine %s%s, but the binary is for %s", link->program,
	           object->name, object->machine->name,
	           object->machine == machine ? " with another floating-point ABI" : "",
	           machine->name);
	diag_note(survey->diag,
	          "build every program for one machine, and name its compiler on a cc line");
	return false;
}

static bool survey_objects(struct survey *survey, const struct resolution *resolution)
{
	unsigned needed = 0;

	VEC_EACH (member, &resolution->members) {
		const struct object *object = member->object;
		const struct table_section *attributes =
			object->attributes ? object->attributes : &(struct table_section){};

		if (!survey->target->machine)
			survey->target->machine = object->machine;
		if (!check_machine(survey, resolution->link, object))
			return false;
		unsigned level = object->machine->level
		                         ? object->machine->level(object->flags, attributes->bytes,
		                                                  attributes->size)
		                         : 0;
		needed = level > needed ? level : needed;
	}
	survey->level = needed < survey->level ? needed : survey->level;
	return resolution->members.count ||
	       diag_error(survey->diag, resolution->link->line->place, "%s: its link has no object",
	                  resolution->link->program);
}

/* A linker knows the relocations of assemblers up to its own age. Text breaks a tie. */
static bool is_better(struct region *region, const struct link *link, const struct link *other)
{
	unsigned release = link->call.linker->release, others = other->call.linker->release;

	return release != others ? release > others
	                         : strcmp(words_quote(region, &link->call.toolchain),
	                                  words_quote(region, &other->call.toolchain)) < 0;
}

static bool disagree(struct survey *survey, const struct link *one, const struct link *other,
                     const char *what)
{
	diag_error(survey->diag, one->line->place, "%s and %s have different %s", one->program,
	           other->program, what);
	diag_note(survey->diag,
	          "a dynamic binary has one for all its programs; drop libs_so for a static one");
	return false;
}

static void add_shared(struct survey *survey, const struct link_input *input)
{
	VEC_EACH (known, &survey->shared) {
		if (known->file == input->file) {
			known->as_needed &= input->as_needed;
			return;
		}
	}
	VEC_PUSH(survey->region, &survey->shared, *input);
}

static bool survey_dynamic(struct survey *survey, const struct resolution *resolution)
{
	const struct link *link = resolution->link, *chosen = survey->target->link;

	if (strcmp(link->loader ? link->loader : "", chosen->loader ? chosen->loader : "") != 0)
		return disagree(survey, link, chosen, "dynamic loaders");
	if (link->run_path.count && survey->paths &&
	    strcmp(words_join(survey->region, &link->run_path, ":"),
	           words_join(survey->region, &survey->paths->run_path, ":")) != 0)
		return disagree(survey, link, survey->paths, "run paths");
	if (link->run_path.count)
		survey->paths = link;
	VEC_EACH (input, &resolution->shared)
		add_shared(survey, *input);
	return true;
}

/* The loader binds a name to the first library that has it, even one that only a sibling links. */
static bool check_interposing(struct survey *survey, const struct resolution *const *resolutions,
                              size_t count)
{
	VEC(const struct object *) first = {};

	VEC_EACH (input, &survey->shared) {
		VEC_EACH (symbol, &input->file->object->globals) {
			const struct object **definer =
				VEC_AT(survey->region, &first, (*symbol)->global);

			if (!*definer && (*symbol)->home == HOME_SHARED)
				*definer = input->file->object;
		}
	}
	for (size_t i = 0; i < count; i++) {
		VEC_EACH (binding, &resolutions[i]->bindings) {
			const struct object *definer =
				*VEC_AT(survey->region, &first, binding->name);
			const struct symbol *symbol = binding->symbol;

			if (!binding->wanted_outside_libc || !symbol ||
			    symbol->home != HOME_SHARED || !definer || symbol->object == definer)
				continue;
			return diag_error(
				survey->diag, resolutions[i]->link->line->place,
				"%s: '%s' would come from another program's %s, not from %s",
				resolutions[i]->link->program, symbol->name, definer->name,
				symbol->object->name);
		}
	}
	return true;
}

static bool derive_dynamic(struct survey *survey, const struct resolution *const *resolutions,
                           size_t count)
{
	struct words *flags = &survey->target->flags;

	for (size_t i = 0; i < count; i++)
		if (!survey_dynamic(survey, resolutions[i]))
			return false;
	if (survey->target->link->loader)
		WORDS_ADD(survey->region, flags, "-dynamic-linker", survey->target->link->loader);
	if (survey->paths)
		WORDS_ADD(survey->region, flags, "-rpath",
		          words_join(survey->region, &survey->paths->run_path, ":"));
	VEC_EACH (input, &survey->shared)
		WORDS_ADD(survey->region, flags,
		          input->as_needed ? "--as-needed" : "--no-as-needed", input->file->path);
	return check_interposing(survey, resolutions, count);
}

const struct target *target_derive(struct region *region, struct diag *diag,
                                   const struct resolution *const *resolutions, size_t count,
                                   bool dynamic)
{
	struct target *target = REGION_NEW(region, struct target);
	struct survey survey = { region, diag, target, .level = UINT_MAX };

	*target = (struct target){ .dynamic = dynamic, .link = resolutions[0]->link };
	for (size_t i = 0; i < count; i++) {
		const struct link *link = resolutions[i]->link;

		if (!survey_objects(&survey, resolutions[i]))
			return nullptr;
		if (is_better(region, link, target->link))
			target->link = link;
		target->page = link->page_size > target->page ? link->page_size : target->page;
		VEC_EACH (flag, &link->final_flags)
			if (!words_contain(&target->flags, *flag))
				words_add(region, &target->flags, *flag);
	}
	assert(target->machine); /* there is a program, and it has an object */
	if (target->page > target->machine->page)
		words_add(region, &target->flags,
		          region_printf(region, "-zmax-page-size=%" PRIu64, target->page));
	else
		target->page = target->machine->page;
	target->baseline = words_split(region, target->machine->baseline(survey.abi, survey.level));
	return !dynamic || derive_dynamic(&survey, resolutions, count) ? target : nullptr;
}
