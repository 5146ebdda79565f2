/*
 * The start-up tables, which runtime/abi.h describes and the entry reads.
 *
 * A lone program's .data is mapped from its file. Ours cannot be, since the programs overlay their
 * variables and one address has another initial value in each. So the overlay starts as zero, and
 * the entry copies in the chosen program's initializers. It finds them along this chain:
 *
 *     crunch_index -> crunch_name "ls" -> crunch_program -> lists of runs
 *
 * Initial values are mostly zero, so a run holds only the other words. It covers 32 words from some
 * offset, with a mask that says which of them follow. "int a[4] = { 7, 0, 0, 9 }" at offset 64 is
 *
 *     mask 0b1001, offset 64, 7, 9
 *
 * A word that holds an address keeps its relocation, and the final link fills it in. Initializers
 * that several programs have in common, such as libc's stdout, get a list that they all point to.
 *
 * Each table is a constant unit, and is placed by heat like any other, beside its program's code.
 */
#include "link/layout/plan.h"
#include "runtime/abi.h"

#include <assert.h>
#include <string.h>

enum { RUN_WORDS = 32, WORTH_SHARING = 192, LOW_REACH = 1 << 29, END_OF_LIST = 0 };

static_assert(RUN_WORDS == 8 * sizeof(((struct crunch_run *)nullptr)->mask));
static_assert(offsetof(struct crunch_run, offset) == 4 && offsetof(struct crunch_run, words) == 8);

struct startup_table {
	struct plan *plan;
	struct piece *piece;
	VEC(uint8_t) bytes;
	VEC(struct edge) edges;
};

/* Four bytes of an initializer, and the relocation that starts there, if one does. */
struct word {
	uint64_t offset;
	uint32_t value;
	unsigned span; /* bytes from here that must stay together */
	struct reloc reloc;
	const struct edge *edge;
};

VEC_NAMED(words_to_copy, struct word);

/* The initial values that one set of programs, and no other, has. */
struct cohort {
	const struct users *users;
	VEC(const struct initializer *) initializers;
	uint64_t size;
};

struct copies {
	struct unit_list shared; /* tables that other programs copy too */
	struct words_to_copy own;
};

static struct startup_table table_start(struct plan *plan, const char *name)
{
	struct startup_table table = { .plan = plan,
		                       .piece = piece_new(plan->region, &plan->piece_count,
		                                          PIECE_CONSTANT, name) };
	struct symbol *label = piece_symbol(plan->region, table.piece, 0);

	label->name = name;
	label->type = STT_OBJECT;
	VEC_PUSH(plan->region, &table.piece->symbols, label);
	return table;
}

static void put_bytes(struct startup_table *table, const void *bytes, size_t size)
{
	VEC_RESERVE(table->plan->region, &table->bytes, size);
	memcpy(table->bytes.items + table->bytes.count, bytes, size);
	table->bytes.count += size;
}

static void put_32(struct startup_table *table, uint32_t value)
{
	uint8_t bytes[4];

	write_32(bytes, value);
	put_bytes(table, bytes, sizeof(bytes));
}

static void put_reloc(struct startup_table *table, struct reloc reloc, struct edge edge)
{
	reloc.offset = table->bytes.count;
	VEC_PUSH(table->plan->region, &table->piece->relocs, reloc);
	VEC_PUSH(table->plan->region, &table->edges, edge);
}

static void put_target(struct startup_table *table, struct edge edge)
{
	put_reloc(table, (struct reloc){ .type = table->plan->graph->target->machine->absolute_32 },
	          edge);
	put_32(table, 0);
}

static void put_address(struct startup_table *table, uint32_t unit)
{
	put_target(table, (struct edge){ .kind = TO_PIECE, .to = unit });
}

/* The next field of a table, which has to be the one that abi.h has in that place. */
#define FIELD(table, type, name)                                                                   \
	(assert((table)->bytes.count == offsetof(struct type, name)), table)

static uint32_t table_finish(struct startup_table *table, struct users users)
{
	struct plan *plan = table->plan;
	struct layout *layout = plan->layout;

	table->piece->bytes = table->bytes.items;
	table->piece->size = ((struct symbol *)table->piece->symbols.items[0])->size =
		table->bytes.count;
	VEC_EACH (user, &users)
		VEC_PUSH(plan->region, &plan->programs[*user].touches,
		         (struct touch){ layout->units.count, 1 });
	VEC_PUSH(plan->region, &layout->units,
	         (struct unit){ .piece = table->piece,
	                        .edges = table->edges.items,
	                        .align = 4,
	                        .users = users });
	VEC_PUSH(plan->region, &layout->spots, (struct spot){});
	return layout->units.count - 1;
}

static struct users only(struct plan *plan, uint32_t program)
{
	return (struct users){ region_copy(plan->region, &program, sizeof(program)), 1, 1 };
}

/* Whether the address surely fits in 32 bits, as code, constants and the file's data do. */
static bool is_low(const struct plan *plan, const struct reloc *reloc, const struct edge *edge)
{
	if (edge->kind != TO_PIECE)
		return false;
	const struct spot *spot = &plan->layout->spots.items[edge->to];
	uint64_t distance = (uint64_t)edge->offset + reloc->addend;

	return spot->zone != ZONE_TLS && distance < LOW_REACH && spot->offset < LOW_REACH;
}

static void add_words(struct plan *plan, struct words_to_copy *words,
                      const struct initializer *initializer, uint32_t program)
{
	const struct piece *piece = initializer->piece;
	const struct machine *machine = plan->graph->target->machine;
	uint64_t base = plan_initializer_offset(plan, program, initializer->cell);
	uint8_t *bytes = region_alloc(plan->region, align_up(piece->size, 4), 1);

	memcpy(bytes, piece->bytes, piece->size);
	/* An address has words of its own. If it is not aligned, they overlap those around it. */
	for (size_t i = 0; i < piece->relocs.count; i++) {
		struct reloc reloc = piece->relocs.items[i];
		uint8_t *field = bytes + reloc.offset;
		unsigned width = machine_address_width(machine, reloc.type);

		if (is_low(plan, &reloc, &initializer->edges[i]))
			reloc.type = machine->absolute_32;
		unsigned span = machine_address_width(machine, reloc.type);
		VEC_PUSH(plan->region, words,
		         (struct word){ base + reloc.offset, read_32(field), span, reloc,
		                        &initializer->edges[i] });
		if (span > 4)
			VEC_PUSH(plan->region, words,
			         (struct word){ base + reloc.offset + 4, .span = 4 });
		memset(field, 0, width);
	}
	for (uint64_t at = 0; at < piece->size; at += 4)
		if (read_32(bytes + at))
			VEC_PUSH(plan->region, words,
			         (struct word){ base + at, read_32(bytes + at), .span = 4 });
}

/* Unaligned words go last, so that they are copied over their neighbours. */
static int by_offset(const void *a, const void *b)
{
	uint64_t x = ((const struct word *)a)->offset, y = ((const struct word *)b)->offset;

	return x % 4 != y % 4 ? ORDER(x % 4, y % 4) : ORDER(x, y);
}

static void put_runs(struct startup_table *table, struct words_to_copy *words)
{
	VEC_SORT(words, by_offset);
	for (size_t i = 0; i < words->count;) {
		uint64_t start = words->items[i].offset, end = start + 4 * RUN_WORDS;
		size_t mask_at = table->bytes.count;
		uint32_t mask = 0;

		put_32(table, 0); /* the mask, once it is known */
		put_32(table, start);
		for (; i < words->count; i++) {
			const struct word *word = &words->items[i];

			if (word->offset + word->span > end || word->offset % 4 != start % 4 ||
			    mask >> (word->offset - start) / 4)
				break;
			mask |= (uint32_t)1 << (word->offset - start) / 4;
			if (word->edge)
				put_reloc(table, word->reloc, *word->edge);
			put_32(table, word->value);
		}
		write_32(table->bytes.items + mask_at, mask);
	}
	put_32(table, END_OF_LIST);
}

/* A shared list saves bytes, but lies far from the program's code, so small ones are repeated. */
static void assign_cohort(struct plan *plan, struct copies *copies, const struct cohort *cohort)
{
	const struct users *users = cohort->users;

	if (cohort->size * (users->count - 1) < WORTH_SHARING + 4 * users->count) {
		VEC_EACH (user, users)
			VEC_EACH (initializer, &cohort->initializers)
				add_words(plan, &copies[*user].own, *initializer, *user);
		return;
	}
	struct startup_table table = table_start(plan, "crunch_initializers");
	struct words_to_copy words = {};
	VEC_EACH (initializer, &cohort->initializers)
		add_words(plan, &words, *initializer, users->items[0]);
	put_runs(&table, &words);
	uint32_t unit = table_finish(&table, *users);
	VEC_EACH (user, users)
		VEC_PUSH(plan->region, &copies[*user].shared, unit);
}

static struct copies *gather_initializers(struct plan *plan)
{
	struct copies *copies =
		REGION_ARRAY(plan->region, struct copies, plan->graph->programs.count);
	VEC(struct cohort) cohorts = {};
	struct map numbers = {};

	VEC_EACH (initializer, &plan->layout->sharing->initializers) {
		if (initializer->piece->kind == PIECE_TLS) {
			VEC_EACH (user, &initializer->users)
				add_words(plan, &copies[*user].own, initializer, *user);
			continue;
		}
		size_t number =
			map_number(plan->region, &numbers, initializer->users.items,
		                   initializer->users.count * sizeof(*initializer->users.items));
		struct cohort *cohort = VEC_AT(plan->region, &cohorts, number);
		cohort->users = &initializer->users;
		VEC_PUSH(plan->region, &cohort->initializers, initializer);
		cohort->size += initializer->piece->size;
	}
	VEC_EACH (cohort, &cohorts)
		assign_cohort(plan, copies, cohort);
	return copies;
}

static uint32_t make_needs(struct plan *plan, uint32_t index, const char *name)
{
	const struct reached *program = &plan->graph->programs.items[index];
	const struct program_plan *own = &plan->programs[index];
	const struct layout *layout = plan->layout;
	bool has_headers = program->headers != NO_NODE;
	struct startup_table table =
		table_start(plan, region_printf(plan->region, "crunch_needs.%s", name));

	put_32(FIELD(&table, crunch_needs, flags),
	       (plan->options->config->programs.items[index].privileged ? CRUNCH_PRIVILEGED : 0) |
	               (program->executable_stack ? CRUNCH_EXEC_STACK : 0) |
	               (program->relro && plan->relro_size ? CRUNCH_RELRO : 0) |
	               (has_headers ? CRUNCH_HEADERS : 0));
	put_32(FIELD(&table, crunch_needs, pages),
	       own->extent > layout->zones[ZONE_OVERLAY].size ? own->extent / CRUNCH_PAGE : 0);
	put_32(FIELD(&table, crunch_needs, headers),
	       has_headers ? layout->spots.items[layout->sharing->unit_of[program->headers]].offset
	                   : 0);
	put_32(FIELD(&table, crunch_needs, stack_size), program->resolution->link->stack_size);
	put_32(FIELD(&table, crunch_needs, tls_template), own->tls_template);
	put_32(FIELD(&table, crunch_needs, tls_template_size), own->tls_template_size);
	put_32(FIELD(&table, crunch_needs, tls_size), own->tls_size);
	return table_finish(&table, only(plan, index));
}

static uint32_t make_program(struct plan *plan, uint32_t index, struct copies *copies)
{
	const struct reached *program = &plan->graph->programs.items[index];
	const char *name = program->resolution->link->program;
	struct startup_table table =
		table_start(plan, region_printf(plan->region, "crunch_program.%s", name));

	put_target(FIELD(&table, crunch_program, entry),
	           share_edge(plan->layout->sharing, program->entry));
	if (program->headers != NO_NODE || program->executable_stack ||
	    plan->options->config->programs.items[index].privileged)
		put_address(FIELD(&table, crunch_program, needs), make_needs(plan, index, name));
	else
		put_32(FIELD(&table, crunch_program, needs), 0);
	assert(table.bytes.count == offsetof(struct crunch_program, lists));
	VEC_EACH (unit, &copies->shared)
		put_address(&table, *unit);
	if (copies->own.count) {
		struct startup_table initializer = table_start(
			plan, region_printf(plan->region, "crunch_initializers.%s", name));

		put_runs(&initializer, &copies->own);
		put_address(&table, table_finish(&initializer, only(plan, index)));
	}
	put_32(&table, END_OF_LIST);
	return table_finish(&table, only(plan, index));
}

static uint32_t make_name(struct plan *plan, const struct config_name *name, uint32_t program)
{
	struct startup_table table =
		table_start(plan, region_printf(plan->region, "crunch_name.%s", name->name));
	const char *real = plan->options->config->programs.items[name->program].name;

	put_address(FIELD(&table, crunch_name, program), program);
	/* A name with arguments is the script "exec PROGRAM ARG... "$@"", argv[0] included. */
	put_32(FIELD(&table, crunch_name, arg_count), name->args.count ? name->args.count + 1 : 0);
	put_bytes(FIELD(&table, crunch_name, text), name->name, strlen(name->name) + 1);
	if (name->args.count)
		put_bytes(&table, real, strlen(real) + 1);
	VEC_EACH (arg, &name->args)
		put_bytes(&table, *arg, strlen(*arg) + 1);
	return table_finish(&table, only(plan, name->program));
}

static int by_hash(const void *a, const void *b)
{
	const struct crunch_slot *x = a, *y = b;

	return x->hash != y->hash ? ORDER(x->hash, y->hash) : ORDER(x->name, y->name);
}

void plan_startup(struct plan *plan)
{
	const struct config *config = plan->options->config;
	struct copies *copies = gather_initializers(plan);
	uint32_t *programs = REGION_ARRAY(plan->region, uint32_t, plan->graph->programs.count);
	struct users everyone = {};
	bool has_privileged = false;
	VEC(struct crunch_slot) slots = {};

	for (uint32_t i = 0; i < plan->graph->programs.count; i++) {
		programs[i] = make_program(plan, i, &copies[i]);
		VEC_PUSH(plan->region, &everyone, i);
		has_privileged |= config->programs.items[i].privileged;
	}
	VEC_EACH (name, &config->names)
		VEC_PUSH(plan->region, &slots,
		         (struct crunch_slot){ crunch_hash(name->name),
		                               make_name(plan, name, programs[name->program]) });
	VEC_SORT(&slots, by_hash);

	struct startup_table own_name = table_start(plan, "crunch_own_name");
	put_bytes(&own_name, plan->options->own_name, strlen(plan->options->own_name) + 1);
	struct startup_table index = table_start(plan, "crunch_names");
	put_address(FIELD(&index, crunch_index, own_name), table_finish(&own_name, everyone));
	put_32(FIELD(&index, crunch_index, relro_size), plan->relro_size);
	put_32(FIELD(&index, crunch_index, mapped_pages),
	       plan->layout->zones[ZONE_OVERLAY].size / CRUNCH_PAGE);
	put_32(FIELD(&index, crunch_index, has_privileged), has_privileged);
	put_32(FIELD(&index, crunch_index, count), slots.count);
	assert(index.bytes.count == offsetof(struct crunch_index, slots));
	static_assert(offsetof(struct crunch_slot, name) == 4 && sizeof(struct crunch_slot) == 8);
	VEC_EACH (slot, &slots) {
		put_32(&index, slot->hash);
		put_address(&index, slot->name);
	}
	plan->layout->index = table_finish(&index, everyone);
}
