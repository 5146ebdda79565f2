#include "reach/scope.h"

struct meaning *scope_meaning(struct scope *scope, name_id name)
{
	struct meaning *meaning = VEC_AT(scope->arena, &scope->meanings, name);

	if (meaning->round != scope->round)
		*meaning = (struct meaning){ .round = scope->round };
	return meaning;
}

struct placement *scope_placement(struct scope *scope, const struct piece *piece)
{
	struct placement *placement = VEC_AT(scope->arena, &scope->placements, piece->id);

	if (placement->round != scope->round)
		*placement = (struct placement){ .round = scope->round, .node = NO_NODE };
	return placement;
}

void scope_enter(struct scope *scope, const struct resolution *resolution,
                 const struct runtime *runtime)
{
	scope->round++;
	scope->resolution = resolution;
	scope->allocator.count = 0;
	VEC_EACH (binding, &resolution->bindings) {
		struct meaning *meaning = scope_meaning(scope, binding->name);

		meaning->binding = binding;
		meaning->symbol = binding->symbol;
	}
	VEC_EACH (wrap, &resolution->link->wraps) {
		scope_meaning(scope, wrap->name)->wrapped = wrap->wrapper;
		scope_meaning(scope, wrap->real)->wrapped = wrap->name;
	}
	VEC_EACH (object, &runtime->objects)
		VEC_EACH (symbol, &(*object)->globals)
			if ((*symbol)->home != HOME_UNDEFINED)
				scope_meaning(scope, (*symbol)->global)->symbol = *symbol;

	const struct symbol *start = scope_find(scope, "__libc_start_main");
	scope->starter = start ? start->object : nullptr;
	scope->file_header = model_name(scope->model, "__ehdr_start");
	scope->own_headers = runtime_name(scope->model, "crunch_headers");
}

const struct symbol *scope_find(struct scope *scope, const char *name)
{
	return scope_meaning(scope, model_name(scope->model, name))->symbol;
}

bool scope_lacks(struct scope *scope, const char *name)
{
	const struct meaning *meaning = scope_meaning(scope, model_name(scope->model, name));

	return meaning->binding && !meaning->binding->symbol;
}

void scope_provide(struct scope *scope, const char *name, const struct symbol *symbol)
{
	struct meaning *meaning = scope_meaning(scope, model_name(scope->model, name));

	if (!meaning->symbol)
		meaning->symbol = symbol;
}

struct referent scope_referent(struct scope *scope, const struct symbol *reference)
{
	name_id name = reference->global;
	const struct meaning *meaning = scope_meaning(scope, name);
	bool lld = scope->resolution->link->call.linker->kind == LINKER_LLD;

	if (name == scope->file_header && reference->object == scope->starter)
		return (struct referent){ scope->own_headers, false };
	if (meaning->wrapped) {
		/* Only lld wraps a reference in the object that defines the name. */
		if (reference->object->in_runtime || (reference->home != HOME_UNDEFINED && !lld))
			return (struct referent){ name, false };
		name = meaning->wrapped;
		meaning = scope_meaning(scope, name);
	}
	for (size_t i = 0; meaning->allocates && i < scope->allocator.count; i++)
		if (scope->allocator.items[i] == reference->object)
			return (struct referent){ name, false };
	return (struct referent){ meaning->in_arena ? meaning->in_arena : name, true };
}
