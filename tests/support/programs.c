#include "support/programs.h"

#include "pipeline/pipeline.h"

#include <string.h>

void programs_compile(struct fixture *fixture, const char *name, const char *source)
{
	fixture_write(fixture, arena_printf(fixture->arena, "%s.c", name), source);
	fixture_run(
		fixture,
		arena_printf(fixture->arena,
	                     "musl-gcc -w -O1 -fno-pie -fno-inline -fcommon -ffunction-sections "
	                     "-fdata-sections -c %s.c",
	                     name));
}

static struct link_line make_line(struct fixture *fixture, const char *args)
{
	return (struct link_line){ .place = { "box.conf", 1 },
		                   .folder = fixture->folder,
		                   .driver = words_split(fixture->arena, "musl-gcc"),
		                   .args = words_split(fixture->arena, args) };
}

const struct link *programs_link(struct fixture *fixture, struct pool *pool, const char *args)
{
	struct link_line line = make_line(fixture, args);

	return link_load(&(struct drivers){ .pool = pool, .work = fixture->folder }, "a",
	                 arena_copy(fixture->arena, &line, sizeof(line)));
}

const struct layout *programs_plan(struct fixture *fixture, const char *const *lines)
{
	struct arena *arena = fixture->arena;
	struct config *config = ARENA_NEW(arena, struct config);
	VEC(struct link_line) captured = {};

	for (size_t i = 0; lines[i]; i++) {
		const char *name = arena_printf(arena, "%c", (int)('a' + i));

		VEC_PUSH(arena, &config->programs, (struct config_program){ .name = name });
		VEC_PUSH(arena, &config->names, (struct config_name){ .name = name, .program = i });
		VEC_PUSH(arena, &captured, make_line(fixture, lines[i]));
	}
	return pipeline_plan(
		arena, fixture->diag, config, &(struct capture){ .lines = captured.items },
		&(struct pipeline_options){ .output = "box", .work = fixture->folder });
}

uint32_t programs_node(const struct graph *graph, uint32_t program, const char *symbol)
{
	const struct reached *reached = &graph->programs.items[program];

	for (uint32_t node = reached->first; node < reached->end; node++)
		VEC_EACH (defined, &graph->nodes.items[node].piece->symbols)
			if (strcmp((*defined)->name, symbol) == 0)
				return node;
	return NO_NODE;
}

uint32_t programs_unit(const struct layout *layout, uint32_t program, const char *symbol)
{
	uint32_t node = programs_node(layout->sharing->graph, program, symbol);

	assert_int_not_equal(node, NO_NODE);
	return layout->sharing->unit_of[node];
}
