/* What a program needs of the process besides its pieces: memory, a stack, headers, an unwinder. */
#include "link/reach/walker.h"

/* Zero-filled data up to this size is mapped for every program, which costs them nothing. */
constexpr uint64_t LARGE_DATA = 2ULL << 20;

static bool wants_executable_stack(const struct resolution *resolution)
{
	const struct link *link = resolution->link;

	if (link->stack != STACK_FROM_OBJECTS || link->call.linker->kind == LINKER_LLD)
		return link->stack == STACK_EXECUTABLE;
	VEC_EACH (member, &resolution->members) {
		const struct object *object = member->object;

		if (object->wants_executable_stack ||
		    (!object->has_stack_note && !object->shared && object->machine->stack_executes))
			return true;
	}
	return false;
}

static void sum_up(struct walker *walker)
{
	struct reached *program = walker->program;
	uint64_t data = 0;

	program->end = walker->graph->nodes.count;
	for (uint32_t node = program->first; node < program->end; node++) {
		const struct piece *piece = walker->graph->nodes.items[node].piece;

		if (piece_is_writable(piece) && (!piece->bytes || piece->kind == PIECE_TLS))
			data += piece->size + piece->align;
		program->private_data |= piece->place == PLACE_EDATA;
	}
	program->large_data = data > LARGE_DATA && !walker->graph->target->dynamic;
	program->executable_stack = wants_executable_stack(program->resolution);
	program->has_arena =
		walker_find(walker,
	                    scope_find(walker->scope, RUNTIME_PREFIX "crunch_malloc")->piece) !=
		NO_NODE;
	/* Of the libcs, only glibc protects RELRO data in a static program. */
	program->relro = !walker->link->no_relro && scope_find(walker->scope, "__libc_setup_tls");
	program->unwinds = walker->graph->target->dynamic;
	VEC_EACH (binding, &program->resolution->bindings) {
		const char *name = walker->model->names.items[binding->name];

		if (binding->symbol && (text_after(name, "_Unwind_") || text_after(name, "unw_") ||
		                        text_after(name, "_UL") || text_after(name, "__unw_")))
			program->unwinds = true;
	}
}

static void add_headers(struct walker *walker)
{
	struct reached *program = walker->program;
	const struct piece *piece =
		scope_find(walker->scope, RUNTIME_PREFIX "crunch_headers")->piece;
	bool needed = program->large_data || program->executable_stack || walker->link->stack_size;

	for (uint32_t node = program->first; node < program->end; node++) {
		const struct piece *other = walker->graph->nodes.items[node].piece;

		needed |= other == piece || other->kind == PIECE_TLS || other->kind == PIECE_RELRO;
	}
	program->headers =
		needed && !walker->graph->target->dynamic ? walker_node(walker, piece) : NO_NODE;
	program->end = walker->graph->nodes.count;
}

void walker_find_needs(struct walker *walker)
{
	sum_up(walker);
	add_headers(walker);
}
