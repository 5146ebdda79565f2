#include "link/reach/walker.h"

#include <string.h>

enum { MAX_NAMES = 1 << NAME_BITS, MAX_NODES = 1 << 28, MAX_REPORTED = 10 };

static struct edge edge_to_name(struct walker *walker, const char *name)
{
	return (struct edge){ .kind = TO_LINKER, .to = model_name(walker->model, name) };
}

static bool refers_to(const struct object *object, const char *name)
{
	VEC_EACH (symbol, &object->globals)
		if ((*symbol)->home == HOME_UNDEFINED && strcmp((*symbol)->name, name) == 0)
			return true;
	return false;
}

/* A libgcc that was built without a libc knows only the records that are registered with it. */
static bool finds_frames(struct scope *scope)
{
	const struct symbol *finder = scope_find(scope, "_Unwind_Find_FDE");

	return finder && finder->object &&
	       (refers_to(finder->object, "dl_iterate_phdr") ||
	        refers_to(finder->object, "_dl_find_object"));
}

static struct edge refuse_unloaded(struct walker *walker, const struct symbol *symbol)
{
	if (walker->from != NO_NODE && walker->errors++ < MAX_REPORTED)
		diag_error(
			walker->diag, walker->link->line->place,
			"%s: %s refers to a section of %s that is not loaded, which a crunch drops",
			walker->link->program,
			piece_label(walker->graph->nodes.items[walker->from].piece),
			symbol->object->name);
	return (struct edge){ .kind = TO_NUMBER };
}

static struct edge edge_to(struct walker *walker, const struct symbol *symbol)
{
	if (symbol->unloaded)
		return refuse_unloaded(walker, symbol);
	switch (symbol->home) {
	case HOME_ABSOLUTE:
		return (struct edge){ .kind = TO_NUMBER, .offset = symbol->value };
	case HOME_FRAMES:
		/*
		 * The start file registers .eh_frame with libgcc, which would then read every
		 * program's records at start-up. It registers nothing if it is given null.
		 */
		if (walker->program->finds_frames &&
		    refers_to(symbol->object, "__register_frame_info"))
			return (struct edge){ .kind = TO_NUMBER };
		return edge_to_name(walker, "crunch_frames");
	case HOME_SHARED:
		return (struct edge){ .kind = TO_LINKER,
			              .to = symbol->global,
			              .type = symbol->type == STT_TLS ? STT_TLS : STT_NOTYPE };
	default:
		return walker_edge(walker, symbol->type == STT_GNU_IFUNC
		                                   ? walker_ifunc_stub(walker, symbol)
		                                   : symbol);
	}
}

static void report_undefined(struct walker *walker, name_id name, const struct object *object)
{
	const char *text = walker->model->names.items[name];
	const uint32_t key[] = { walker->graph->programs.count, name };
	void **reported = map_slot(walker->region, &walker->reported, key, sizeof(key));

	if (*reported || walker->errors++ >= MAX_REPORTED)
		return;
	*reported = walker;
	diag_error(walker->diag, walker->link->line->place, "%s: undefined symbol '%s'",
	           walker->link->program, text);
	diag_note(walker->diag, "wanted by %s", object ? object->name : "the link line");
	if (strcmp(text, "main") == 0)
		diag_note(walker->diag, "none of the program's objects defines main");
	else
		diag_note(walker->diag, "to add the library that has it: special %s lib -lNAME",
		          walker->link->program);
}

/* The start file takes main's address only for libc to call it, so all programs can share it. */
static bool only_calls(const struct walker *walker, const struct reloc *reloc)
{
	if (reloc->role == RELOC_BRANCH)
		return reloc->addend == walker->graph->target->machine->branch_addend;
	return reloc->symbol->object == walker->start_file &&
	       strcmp(reloc->symbol->name, "main") == 0;
}

static struct edge follow(struct walker *walker, const struct reloc *reloc)
{
	const struct symbol *reference = reloc->symbol;

	if (reloc->role == RELOC_TLS_CALL)
		return edge_to_name(walker, "__tls_get_addr");
	if (!reloc->type && reference->unloaded)
		return (struct edge){ .kind = TO_NUMBER };
	if (!reference->global)
		return edge_to(walker, reference);
	struct referent target = scope_referent(walker->scope, reference);
	const struct symbol *symbol = scope_symbol(walker->scope, target.name);

	if (!symbol) {
		/* An empty relocation only asks that its symbol be kept, if there is one. */
		if (!reference->weak && reloc->type)
			report_undefined(walker, target.name, reference->object);
		return (struct edge){ .kind = TO_NULL,
			              .type = reference->type == STT_TLS ? STT_TLS : STT_NOTYPE };
	}
	struct edge edge = edge_to(walker, symbol);
	if (edge.kind == TO_PIECE && edge.type == STT_FUNC && target.usual &&
	    only_calls(walker, reloc))
		edge.call = reference->global;
	return edge;
}

static void expand(struct walker *walker, uint32_t node)
{
	const struct piece *piece = walker->graph->nodes.items[node].piece;
	struct edge *edges = REGION_ARRAY(walker->region, struct edge, piece->relocs.count);

	walker->from = node;
	for (size_t i = 0; i < piece->relocs.count; i++)
		edges[i] = follow(walker, &piece->relocs.items[i]);
	walker->graph->nodes.items[node].edges = edges;
}

static void add_roots(struct walker *walker)
{
	static const char *const entries[] = { "crunch_start", "crunch_initialize",
		                               "crunch_finalize" };
	struct scope *scope = walker->scope;

	walker->from = NO_NODE;
	for (size_t i = 0; i < COUNT_OF(entries); i++) {
		const struct symbol *symbol =
			scope_symbol(scope, runtime_name(walker->model, entries[i]));

		if (symbol)
			edge_to(walker, symbol);
	}
	VEC_EACH (demand, &walker->link->demands) {
		const struct symbol *symbol = scope_symbol(scope, demand->name);

		if (symbol && demand->name == walker->link->entry)
			walker->program->entry = edge_to(walker, symbol);
		else if (symbol)
			edge_to(walker, symbol);
		else if (demand->required)
			report_undefined(walker, demand->name, nullptr);
	}
	VEC_EACH (member, &walker->program->resolution->members)
		VEC_EACH (piece, &member->object->ordered)
			if ((*piece)->retained && member_keeps(member, *piece))
				edge_to(walker, piece_symbol(walker->region, *piece, 0));
}

/* Without --gc-sections, a lone link also rejects undefined symbols in code that nothing calls. */
static void check_unreached(struct walker *walker)
{
	struct scope *scope = walker->scope;
	bool suspect = false;

	VEC_EACH (binding, &walker->program->resolution->bindings)
		suspect |= binding->needed && binding->wanted_outside_libc &&
		           !scope_symbol(scope, binding->name);
	if (!suspect || walker->link->gc)
		return;
	VEC_EACH (member, &walker->program->resolution->members) {
		VEC_EACH (piece, &member->object->pieces) {
			if (piece_is_unwind(*piece) || (*piece)->kind == PIECE_DEBUG ||
			    !member_keeps(member, *piece))
				continue;
			VEC_EACH (reloc, &(*piece)->relocs) {
				const struct symbol *reference = reloc->symbol;

				if (!reference->global || reference->weak || !reloc->type ||
				    reloc->role == RELOC_TLS_CALL)
					continue;
				name_id name = scope_referent(scope, reference).name;
				if (!scope_symbol(scope, name))
					report_undefined(walker, name, member->object);
			}
		}
	}
}

static bool walk(struct walker *walker, const struct resolution *resolution, bool wants_arena)
{
	struct graph *graph = walker->graph;

	VEC_PUSH(walker->region, &graph->programs,
	         (struct reached){ .resolution = resolution, .first = graph->nodes.count });
	walker->program = &graph->programs.items[graph->programs.count - 1];
	walker->link = resolution->link;
	walker->start_file = resolution->members.count && !resolution->members.items[0].own
	                             ? resolution->members.items[0].object
	                             : nullptr;
	walker->ifuncs.count = 0;
	walker->ifunc_table = model_piece(walker->model, PIECE_CONSTANT, "ifunc table");

	if (!bind_program(walker->scope, walker->diag, resolution, walker->ifunc_table,
	                  wants_arena))
		return false;
	walker->program->finds_frames = finds_frames(walker->scope);

	add_roots(walker);
	for (uint32_t node = walker->program->first; node < graph->nodes.count; node++)
		expand(walker, node);
	if (!walker_list_ifuncs(walker))
		return false;
	/* The table was empty when the walk came to it, and leads only to what has been reached. */
	uint32_t table = walker_find(walker, walker->ifunc_table);
	if (table != NO_NODE)
		expand(walker, table);
	check_unreached(walker);
	walker_find_needs(walker);
	if (walker->model->names.count >= MAX_NAMES || graph->nodes.count >= MAX_NODES)
		return diag_error(
			walker->diag, walker->link->line->place,
			"too large: the limits are %d names, and %d sections summed over programs",
			MAX_NAMES, MAX_NODES);
	return true;
}

struct graph *reach_run(struct region *region, struct diag *diag, const struct model *inputs,
                        const struct resolution *const *resolutions, size_t count,
                        const struct reach_options *options)
{
	struct graph *graph = REGION_NEW(region, struct graph);
	struct model *model = model_extend(region, inputs);
	struct walker walker = {
		.scope = bind_start(model, options->target, options->runtime, resolutions, count),
		.model = model,
		.region = region,
		.diag = diag,
		.graph = graph,
	};

	*graph = (struct graph){ .runtime = options->runtime, .target = options->target };
	for (size_t i = 0; i < count; i++)
		/* A privileged program keeps every defence of libc's own allocator. */
		if (!walk(&walker, resolutions[i],
		          options->wants_arena && !options->config->programs.items[i].privileged))
			return nullptr;
	graph->names = model->names;
	graph->piece_count = model->piece_count;
	graph->object_count = model->object_count;
	return walker.errors ? nullptr : graph;
}
