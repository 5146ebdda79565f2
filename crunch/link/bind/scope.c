#include "link/bind/scope.h"

struct global *scope_global(struct scope *scope, name_id name)
{
	struct global *global = VEC_AT(scope->region, &scope->globals, name);

	if (global->round != scope->round)
		*global = (struct global){ .round = scope->round };
	return global;
}

struct assignment *scope_assignment(struct scope *scope, const struct piece *piece)
{
	struct assignment *assignment = VEC_AT(scope->region, &scope->assignments, piece->id);

	if (assignment->round != scope->round)
		*assignment = (struct assignment){ .round = scope->round };
	return assignment;
}

void scope_enter(struct scope *scope, const struct resolution *resolution)
{
	scope->round++;
	scope->resolution = resolution;
	scope->allocator.count = 0;
	VEC_EACH (binding, &resolution->bindings) {
		struct global *global = scope_global(scope, binding->name);

		global->binding = binding;
		global->symbol = binding->symbol;
	}
	VEC_EACH (object, &scope->runtime->objects)
		VEC_EACH (symbol, &(*object)->globals)
			if ((*symbol)->home != HOME_UNDEFINED)
				scope_global(scope, (*symbol)->global)->symbol = *symbol;

	const struct symbol *start = scope_find(scope, "__libc_start_main");
	scope->starter = start ? start->object : nullptr;
	scope->file_header = model_name(scope->model, "__ehdr_start");
	scope->own_headers = runtime_name(scope->model, "crunch_headers");
}

const struct symbol *scope_symbol(struct scope *scope, name_id name)
{
	return scope_global(scope, name)->symbol;
}

struct part scope_host(struct scope *scope, const struct piece *piece)
{
	const struct assignment *assignment = scope_assignment(scope, piece);

	return (struct part){ assignment->host ? assignment->host : piece, assignment->offset };
}

const struct symbol *scope_find(struct scope *scope, const char *name)
{
	return scope_symbol(scope, model_name(scope->model, name));
}

bool scope_lacks(struct scope *scope, const char *name)
{
	const struct global *global = scope_global(scope, model_name(scope->model, name));

	return global->binding && !global->binding->symbol;
}

void scope_provide(struct scope *scope, const char *name, const struct symbol *symbol)
{
	struct global *global = scope_global(scope, model_name(scope->model, name));

	if (!global->symbol)
		global->symbol = symbol;
}

struct referent scope_referent(struct scope *scope, const struct symbol *reference)
{
	const struct link *link = scope->resolution->link;
	name_id name = reference->global, wrapped = link_wrapped(link, name);

	if (name == scope->file_header && reference->object == scope->starter)
		return (struct referent){ scope->own_headers, false };
	if (wrapped) {
		/* Only lld wraps a reference in the object that defines the name. */
		if (reference->object->in_runtime ||
		    (reference->home != HOME_UNDEFINED && link->call.linker->kind != LINKER_LLD))
			return (struct referent){ name, false };
		name = wrapped;
	}
	const struct global *global = scope_global(scope, name);
	for (size_t i = 0; global->allocates && i < scope->allocator.count; i++)
		if (scope->allocator.items[i] == reference->object)
			return (struct referent){ name, false };
	return (struct referent){ global->in_arena ? global->in_arena : name, true };
}
