#include "reach/walker.h"

#include <string.h>

enum { MAX_NAMES = 1 << 26, MAX_NODES = 1 << 28, MAX_REPORTED = 10 };

uint32_t walker_node(struct walker *walker, const struct piece *piece)
{
	struct placement *placement = scope_placement(&walker->scope, piece);

	if (placement->node == NO_NODE) {
		placement->node = walker->graph->nodes.count;
		VEC_PUSH(walker->arena, &walker->graph->nodes,
		         (struct node){ piece, nullptr, walker->from,
		                        walker->graph->programs.count - 1 });
	}
	return placement->node;
}

struct edge walker_edge(struct walker *walker, const struct symbol *symbol)
{
	const struct placement *placement = scope_placement(&walker->scope, symbol->piece);
	const struct piece *piece = placement->host ? placement->host : symbol->piece;
	struct edge edge = { .kind = TO_PIECE, .offset = placement->offset + symbol->value };

	if (piece->kind == PIECE_TLS)
		edge.type = STT_TLS;
	else if (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC)
		edge.type = STT_FUNC;
	edge.to = walker_node(walker, piece);
	return edge;
}

static struct edge edge_to_name(struct walker *walker, const char *name)
{
	return (struct edge){ .kind = TO_LINKER, .to = model_name(walker->graph->model, name) };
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

static struct edge edge_to(struct walker *walker, const struct symbol *symbol)
{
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
	const char *text = walker->graph->model->names.items[name];
	const uint32_t key[] = { walker->scope.round, name };
	void **reported = map_slot(walker->arena, &walker->reported, key, sizeof(key));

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
	if (!reference->global)
		return edge_to(walker, reference);
	struct referent target = scope_referent(&walker->scope, reference);
	const struct symbol *symbol = scope_meaning(&walker->scope, target.name)->symbol;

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

void walker_expand(struct walker *walker, uint32_t node)
{
	const struct piece *piece = walker->graph->nodes.items[node].piece;
	struct edge *edges = ARENA_ARRAY(walker->arena, struct edge, piece->relocs.count);

	walker->from = node;
	for (size_t i = 0; i < piece->relocs.count; i++)
		edges[i] = follow(walker, &piece->relocs.items[i]);
	walker->graph->nodes.items[node].edges = edges;
}

static void add_roots(struct walker *walker)
{
	static const char *const entries[] = { "crunch_start", "crunch_initialize",
		                               "crunch_finalize" };
	struct scope *scope = &walker->scope;

	walker->from = NO_NODE;
	for (size_t i = 0; i < COUNT_OF(entries); i++) {
		const struct symbol *symbol =
			scope_meaning(scope, runtime_name(scope->model, entries[i]))->symbol;

		if (symbol)
			edge_to(walker, symbol);
	}
	VEC_EACH (demand, &walker->link->demands) {
		const struct symbol *symbol = scope_meaning(scope, demand->name)->symbol;

		if (symbol && demand->name == walker->link->entry)
			walker->program->entry = edge_to(walker, symbol);
		else if (symbol)
			edge_to(walker, symbol);
		else if (demand->required)
			report_undefined(walker, demand->name, nullptr);
	}
	VEC_EACH (member, &scope->resolution->members)
		VEC_EACH (piece, &member->object->ordered)
			if ((*piece)->retained && member_keeps(member, *piece))
				edge_to(walker, model_symbol(scope->model, *piece, 0));
}

/* Without --gc-sections, a lone link also rejects undefined symbols in code that nothing calls. */
static void check_unreached(struct walker *walker)
{
	struct scope *scope = &walker->scope;
	bool suspect = false;

	VEC_EACH (binding, &scope->resolution->bindings)
		suspect |= binding->needed && binding->wanted_outside_libc &&
		           !scope_meaning(scope, binding->name)->symbol;
	if (!suspect || walker->link->gc)
		return;
	VEC_EACH (member, &scope->resolution->members) {
		VEC_EACH (piece, &member->object->pieces) {
			if ((*piece)->kind > PIECE_TLS || !member_keeps(member, *piece))
				continue;
			VEC_EACH (reloc, &(*piece)->relocs) {
				const struct symbol *reference = reloc->symbol;

				if (!reference->global || reference->weak || !reloc->type ||
				    reloc->role == RELOC_TLS_CALL)
					continue;
				name_id name = scope_referent(scope, reference).name;
				if (!scope_meaning(scope, name)->symbol)
					report_undefined(walker, name, member->object);
			}
		}
	}
}

static bool walk(struct walker *walker, const struct resolution *resolution, bool arena)
{
	struct graph *graph = walker->graph;
	struct scope *scope = &walker->scope;

	VEC_PUSH(walker->arena, &graph->programs,
	         (struct reached){ .resolution = resolution, .first = graph->nodes.count });
	walker->program = &graph->programs.items[graph->programs.count - 1];
	walker->link = resolution->link;
	walker->start_file = resolution->members.count && !resolution->members.items[0].own
	                             ? resolution->members.items[0].object
	                             : nullptr;
	walker->ifuncs.count = 0;
	walker->ifunc_table = model_piece(graph->model, PIECE_CONSTANT, "ifunc table");

	scope_enter(scope, resolution, graph->runtime);
	if (!scope_join_sections(scope, walker->diag) ||
	    (graph->target->dynamic && !scope_check_dynamic(scope, walker->diag)))
		return false;
	scope_provide_linker_names(scope);
	scope_provide(scope, RUNTIME_PREFIX "crunch_ifunc_table",
	              model_symbol(graph->model, walker->ifunc_table, 0));
	scope_apply_arena(scope, arena);
	walker->program->finds_frames = finds_frames(scope);

	add_roots(walker);
	for (uint32_t node = walker->program->first; node < graph->nodes.count; node++)
		walker_expand(walker, node);
	if (!walker_list_ifuncs(walker))
		return false;
	check_unreached(walker);
	walker_find_needs(walker);
	if (graph->model->names.count >= MAX_NAMES || graph->nodes.count >= MAX_NODES)
		return diag_error(
			walker->diag, walker->link->line->place,
			"too large: the limits are %d names, and %d sections summed over programs",
			MAX_NAMES, MAX_NODES);
	return true;
}

struct graph *reach_run(struct model *model, struct diag *diag,
                        const struct resolution *const *resolutions, size_t count,
                        const struct reach_options *options)
{
	struct arena *arena = model->arena;
	struct graph *graph = ARENA_NEW(arena, struct graph);
	uint32_t *users = ARENA_ARRAY(arena, uint32_t, model->object_count);
	struct walker walker = { .scope = { .model = model, .arena = arena, .object_users = users },
		                 .arena = arena,
		                 .diag = diag,
		                 .graph = graph };

	*graph = (struct graph){ .model = model,
		                 .runtime = options->runtime,
		                 .target = options->target };
	for (size_t i = 0; i < count; i++)
		VEC_EACH (member, &resolutions[i]->members)
			users[member->object->id]++;
	for (size_t i = 0; i < count; i++)
		/* A privileged program keeps every defence of libc's own allocator. */
		if (!walk(&walker, resolutions[i],
		          options->arena && !options->config->programs.items[i].privileged))
			return nullptr;
	return walker.errors ? nullptr : graph;
}
