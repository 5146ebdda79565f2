/* What a static binary still looks for at run time, which a rescue may not find. */
#include "link/reach/reach.h"

#include <string.h>

struct findings {
	struct words loaders; /* functions that load shared libraries */
	bool shell;
};

/* glibc marks NSS and dlopen for the linker to warn of, but not iconv. */
static bool loads_libraries(const struct object *object)
{
	VEC_EACH (warning, &object->warnings)
		if (strstr(*warning, "statically linked"))
			return true;
	return strcmp(object->source, "iconv_open.o") == 0;
}

static bool is_in_libc(const struct node *node)
{
	return node->piece->object && node->piece->object->in_libc;
}

/* Marks the functions that load libraries, and those of libc that led to them, such as glob. */
static void mark_loaders(const struct graph *graph, const struct reached *program, bool *loads)
{
	const struct node *nodes = graph->nodes.items;

	for (uint32_t index = program->first; index < program->end; index++) {
		if (!is_in_libc(&nodes[index]) || !loads_libraries(nodes[index].piece->object))
			continue;
		loads[index] = true;
		/* Every program can reach dlopen, through a table for loaded libraries. */
		if (text_after(nodes[index].piece->object->source, "dl"))
			continue;
		for (uint32_t up = index; up != NO_NODE && is_in_libc(&nodes[up]);
		     up = nodes[up].parent)
			loads[up] = true;
	}
}

static bool has_shell_path(const struct piece *piece)
{
	static const char path[] = "\0/bin/sh";

	if (piece->kind != PIECE_CONSTANT || !piece->bytes || piece->size < sizeof(path) - 1)
		return false;
	return memcmp(piece->bytes, path + 1, sizeof(path) - 1) == 0 ||
	       memmem(piece->bytes, piece->size, path, sizeof(path));
}

static struct findings examine(struct region *region, const struct graph *graph,
                               const struct reached *program, bool *loads)
{
	struct findings findings = {};

	mark_loaders(graph, program, loads);
	for (uint32_t index = program->first; index < program->end; index++) {
		const struct node *node = &graph->nodes.items[index];

		findings.shell |= has_shell_path(node->piece);
		for (size_t i = 0; !is_in_libc(node) && i < node->piece->relocs.count; i++) {
			const struct symbol *symbol = node->piece->relocs.items[i].symbol;

			if (node->edges[i].kind == TO_PIECE && loads[node->edges[i].to] &&
			    !words_contain(&findings.loaders, symbol->name))
				words_add(region, &findings.loaders, symbol->name);
		}
	}
	return findings;
}

void reach_warn(struct region *region, struct diag *diag, const struct graph *graph)
{
	bool *loads = REGION_ARRAY(region, bool, graph->nodes.count);
	struct words shell_users = {};
	bool explained = false;

	VEC_EACH (program, &graph->programs) {
		const struct link *link = program->resolution->link;
		struct findings findings = examine(region, graph, program, loads);

		if (findings.shell)
			words_add(region, &shell_users, link->program);
		if (!findings.loaders.count)
			continue;
		diag_warning(diag, link->line->place, "%s needs glibc's shared libraries for %s",
		             link->program, words_join(region, &findings.loaders, ", "));
		if (!explained)
			diag_note(diag, "static glibc loads them from /lib at run time; libc musl "
			                "avoids that");
		explained = true;
	}
	if (shell_users.count)
		diag_warning(diag, NOWHERE,
		             "these may run /bin/sh by that path, so keep a shell there: %s",
		             words_join(region, &shell_users, " "));
}
