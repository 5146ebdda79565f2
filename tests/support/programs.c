#include "support/programs.h"

#include "cli/passes.h"

#include <string.h>

void programs_compile(struct fixture *fixture, const char *name, const char *source)
{
	fixture_write(fixture, region_printf(fixture->region, "%s.c", name), source);
	fixture_run(
		fixture,
		region_printf(fixture->region,
	                      "musl-gcc -w -O1 -fno-pie -fno-inline -fcommon -ffunction-sections "
	                      "-fdata-sections -c %s.c",
	                      name));
}

static struct link_line make_line(struct fixture *fixture, const char *args)
{
	return (struct link_line){ .place = { "box.conf", 1 },
		                   .folder = fixture->folder,
		                   .driver = words_split(fixture->region, "musl-gcc"),
		                   .args = words_split(fixture->region, args) };
}

const struct link *programs_link(struct fixture *fixture, struct pool *pool, const char *args)
{
	struct link_line line = make_line(fixture, args);

	return link_load(&(struct drivers){ .pool = pool, .work = fixture->folder }, "a",
	                 region_copy(fixture->region, &line, sizeof(line)));
}

const struct layout *programs_plan(struct fixture *fixture, const char *const *lines)
{
	struct region *region = fixture->region;
	struct config *config = REGION_NEW(region, struct config);
	VEC(struct link_line) captured = {};

	for (size_t i = 0; lines[i]; i++) {
		const char *name = region_printf(region, "%c", (int)('a' + i));

		VEC_PUSH(region, &config->programs, (struct config_program){ .name = name });
		VEC_PUSH(region, &config->names,
		         (struct config_name){ .name = name, .program = i });
		VEC_PUSH(region, &captured, make_line(fixture, lines[i]));
	}
	return passes_plan(region, fixture->diag,
	                   &(struct job){ { .output = "box", .work = fixture->folder },
	                                  config,
	                                  &(struct capture){ .lines = captured.items } });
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
