/* Decides whether a program gets the start-up arena, and rebinds the malloc family to it. */
#include "link/bind/scope.h"

static const char *const family[] = { "malloc",         "calloc",
	                              "realloc",        "free",
	                              "aligned_alloc",  "memalign",
	                              "posix_memalign", "malloc_usable_size" };

/* With these a program can see the allocator's insides, or give it a block that we would miss. */
static const char *const probes[] = { "mallinfo", "mallinfo2",  "malloc_stats",      "malloc_info",
	                              "mallopt",  "mcheck",     "mcheck_pedantic",   "mprobe",
	                              "mtrace",   "free_sized", "free_aligned_sized" };

static bool is_safe(struct scope *scope)
{
	for (size_t i = 0; i < COUNT_OF(family); i++) {
		name_id name = model_name(scope->model, family[i]);
		const struct symbol *symbol = scope_symbol(scope, name);

		if (link_wrapped(scope->resolution->link, name) ||
		    (symbol && (symbol->home != HOME_PIECE || !symbol->object->in_libc ||
		                symbol->global != name)))
			return false;
	}
	for (size_t i = 0; i < COUNT_OF(probes); i++) {
		const struct binding *binding =
			scope_global(scope, model_name(scope->model, probes[i]))->binding;

		if (binding && binding->wanted_outside_libc)
			return false;
	}
	return scope_find(scope, "malloc") != nullptr;
}

void scope_apply_arena(struct scope *scope, bool wanted)
{
	bool applies = wanted && is_safe(scope);

	for (size_t i = 0; i < COUNT_OF(family); i++) {
		const struct symbol *real = scope_find(scope, family[i]);
		char name[64];

		if (!real || !real->piece || !real->object->in_libc)
			continue;
		/* The allocator's own objects call each other with blocks that must be its own. */
		VEC_PUSH(scope->region, &scope->allocator, real->object);
		snprintf(name, sizeof(name), "crunch_real_%s", family[i]);
		scope_global(scope, runtime_name(scope->model, name))->symbol = real;
		snprintf(name, sizeof(name), "crunch_%s", family[i]);
		name_id ours = runtime_name(scope->model, name);
		VEC_EACH (alias, &real->piece->symbols) {
			struct global *global = scope_global(scope, (*alias)->global);

			if ((*alias)->value != real->value || global->symbol != *alias)
				continue;
			global->allocates = true;
			global->in_arena = applies ? ours : 0;
		}
	}
}
