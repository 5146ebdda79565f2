#include "link/bind/scope.h"

struct scope *bind_start(struct model *model, const struct target *target,
                         const struct runtime *runtime, const struct resolution *const *resolutions,
                         size_t count)
{
	struct scope *scope = REGION_NEW(model->region, struct scope);
	uint32_t *users = REGION_ARRAY(model->region, uint32_t, model->object_count);

	for (size_t i = 0; i < count; i++)
		VEC_EACH (member, &resolutions[i]->members)
			users[member->object->id]++;
	*scope = (struct scope){ .model = model,
		                 .region = model->region,
		                 .runtime = runtime,
		                 .dynamic = target->dynamic,
		                 .object_users = users };
	return scope;
}

bool bind_program(struct scope *scope, struct diag *diag, const struct resolution *resolution,
                  const struct piece *ifunc_table, bool wants_arena)
{
	scope_enter(scope, resolution);
	if (!scope_join_sections(scope, diag) ||
	    (scope->dynamic && !scope_check_dynamic(scope, diag)))
		return false;
	scope_provide_linker_names(scope);
	scope_provide(scope, RUNTIME_PREFIX "crunch_ifunc_table",
	              piece_symbol(scope->region, ifunc_table, 0));
	scope_apply_arena(scope, wants_arena);
	return true;
}
