/* What a static binary still looks for at run time, which a rescue may not find. */
#include "reach/reach.h"

#include <string.h>

struct findings {
	struct words loaders; /* functions that load shared libraries */
	bool shell;
};

/* glibc marks NSS and dlopen for the linker to warn of, but not iconv. */
static void mark_loaders(const struct resolution *resolution, bool *loads)
{
	VEC_EACH (member, &resolution->members) {
		if (!member->object->in_libc)
			continue;
		VEC_EACH (warning, &member->object->warnings)
			loads[warning->name] |= strstr(warning->text, "statically linked") != NULL;
	}
}

static bool is_shell_path(const struct piece *piece)
{
	static const char path[] = "/bin/sh";

	return piece->kind == PIECE_CONSTANT && piece->size == sizeof(path) && piece->bytes &&
	       memcmp(piece->bytes, path, sizeof(path)) == 0;
}

static struct findings examine(const struct graph *graph, const struct reached *program,
                               bool *loads)
{
	struct model *model = graph->model;
	name_id iconv = model_name(model, "iconv_open");
	struct findings findings = { 0 };
	bool glibc = false;

	mark_loaders(program->resolution, loads);
	VEC_EACH (binding, &program->resolution->bindings)
		if (binding->name == iconv && binding->symbol && binding->symbol->object)
			VEC_EACH (symbol, &binding->symbol->object->globals)
				glibc |= strcmp((*symbol)->name, "__gconv_open") == 0;
	loads[iconv] = glibc;
	for (uint32_t index = program->first; index < program->end; index++) {
		const struct node *node = &graph->nodes.items[index];
		const struct piece *piece = node->piece;

		findings.shell |= is_shell_path(piece);
		if (!piece->object || piece->object->in_libc)
			continue;
		for (size_t i = 0; i < piece->relocs.count; i++) {
			const struct symbol *symbol = piece->relocs.items[i].symbol;

			if (!loads[symbol->global] || node->edges[i].kind != TO_PIECE)
				continue;
			const struct object *home =
				graph->nodes.items[node->edges[i].to].piece->object;
			if (home && home->in_libc &&
			    !words_contain(&findings.loaders, symbol->name))
				words_add(model->arena, &findings.loaders, symbol->name);
		}
	}
	return findings;
}

void reach_warn(struct diag *diag, const struct graph *graph)
{
	struct arena *arena = graph->model->arena;
	bool *loads = ARENA_ARRAY(arena, bool, graph->model->names.count + 1);
	struct words shell_users = { 0 };
	bool explained = false;

	VEC_EACH (program, &graph->programs) {
		const struct link *link = program->resolution->link;
		struct findings findings = examine(graph, program, loads);

		if (findings.shell)
			words_add(arena, &shell_users, link->program);
		if (!findings.loaders.count)
			continue;
		diag_warning(diag, link->line->place, "%s needs glibc's shared libraries for %s",
		             link->program, words_join(arena, &findings.loaders, ", "));
		if (!explained)
			diag_note(diag, "static glibc loads them from /lib at run time; cc "
			                "musl-gcc avoids that");
		explained = true;
	}
	if (shell_users.count)
		diag_warning(diag, NOWHERE,
		             "these may run /bin/sh by that path, so keep a shell there: %s",
		             words_join(arena, &shell_users, " "));
}
