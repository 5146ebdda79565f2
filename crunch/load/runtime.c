#include "load/runtime.h"

#include "base/file.h"
#include "base/jobs.h"

#include <string.h>

static const char *const sources[] = { "machine.S", "entry.c", "dispatch.c", "say.c",
	                               "arena.c",   "ifunc.c", "dynamic.c" /* last */ };
static const char *const headers[] = { "abi.h", "dispatch.h", "system.h" };

name_id runtime_name(struct model *model, const char *name)
{
	char full[128];

	snprintf(full, sizeof(full), RUNTIME_PREFIX "%s", name);
	return model_name(model, full);
}

static bool is_for_aarch64(const struct link *link)
{
	VEC_EACH (flag, &link->call.args)
		if (text_after(*flag, "aarch64linux") || text_after(*flag, "-maarch64linux"))
			return true;
	return false;
}

/* The runtime runs before libc has set anything up, so it may call nothing of libc's. */
static struct words compile_command(struct arena *arena, const struct link *link)
{
	struct words argv = { 0 };

	words_add_all(arena, &argv, &link->call.toolchain);
	WORDS_ADD(arena, &argv, "-c", "-w", "-std=gnu11", "-Os", "-g0", "-ffreestanding",
	          "-fno-builtin", "-fno-pie", "-fno-lto", "-fno-common", "-fno-strict-aliasing",
	          "-fno-stack-protector", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables",
	          "-ffunction-sections", "-fdata-sections");
	if (is_for_aarch64(link))
		words_add(arena, &argv, "-mno-outline-atomics");
	return argv;
}

static const char *object_path(struct arena *arena, const char *folder, size_t index)
{
	return arena_printf(arena, "%s/%s.o", folder, sources[index]);
}

static void stamp_sources(struct arena *arena, struct stamp *stamp, const char *from)
{
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		stamp_add(arena, stamp, path_join(arena, from, sources[i]));
	for (size_t i = 0; i < COUNT_OF(headers); i++)
		stamp_add(arena, stamp, path_join(arena, from, headers[i]));
}

static bool compile(struct pool *pool, const struct link *link, const char *folder, size_t count,
                    unsigned jobs)
{
	struct arena *arena = pool->arena;
	const char *from = path_of_data(arena, "runtime"),
		   *stamp_path = path_join(arena, folder, "stamp");
	struct words command = compile_command(arena, link), key = { 0 };
	struct stamp stamp = { 0 };

	stamp_sources(arena, &pool->stamp, from);
	words_add_all(arena, &key, &command);
	WORDS_ADD(arena, &key, from, sources[count - 1]);
	if (stamp_is_fresh(arena, stamp_path, &key))
		return true;
	stamp_sources(arena, &stamp, from);
	stamp_add_command(arena, &stamp, &link->call.toolchain);
	if (!file_make_folders(arena, pool->diag, folder))
		return false;

	struct jobs *pending = jobs_new(arena, pool->diag, jobs);
	for (size_t i = 0; i < count; i++) {
		struct task task = { .place = link->line->place,
			             .what = arena_printf(arena, "compiling the runtime's %s",
			                                  sources[i]) };
		struct process *process = &task.process;

		process->folder = link->line->folder;
		process->log = arena_printf(arena, "%s/%s.log", folder, sources[i]);
		words_add_all(arena, &process->argv, &command);
		/* The driver may be a C++ one. */
		WORDS_ADD(arena, &process->argv, "-x",
		          text_ends_with(sources[i], ".c") ? "c" : "assembler-with-cpp",
		          path_join(arena, from, sources[i]), "-o", object_path(arena, folder, i));
		jobs_add(pending, &task);
	}
	if (!jobs_run(pending))
		return false;
	for (size_t i = 0; i < count; i++)
		stamp_add(arena, &stamp, object_path(arena, folder, i));
	return stamp_write(arena, pool->diag, &stamp, stamp_path, &key);
}

/* Nothing else holds these objects yet, so they can still be changed. */
static void adopt(struct model *model, struct runtime *runtime, struct object *object)
{
	object->in_runtime = true;
	object->name = arena_printf(model->arena, "the runtime's %s", path_base(object->name));
	VEC_EACH (global, &object->globals) {
		struct symbol *symbol = (struct symbol *)*global;

		if (text_after(symbol->name, "crunch_"))
			symbol->global = runtime_name(model, symbol->name);
		if (strcmp(symbol->name, "crunch_stub") == 0)
			runtime->stub = symbol;
		if (strcmp(symbol->name, "crunch_arena_space") == 0)
			((struct piece *)symbol->piece)->place = PLACE_ARENA;
	}
	runtime->machine = object->machine;
	VEC_PUSH(model->arena, &runtime->objects, object);
}

const struct runtime *runtime_load(struct pool *pool, const struct link *link, bool dynamic,
                                   const char *work, unsigned jobs)
{
	struct runtime *runtime = ARENA_NEW(pool->arena, struct runtime);
	const char *folder = path_join(pool->arena, work, "runtime");
	size_t count = COUNT_OF(sources) - !dynamic;

	if (!compile(pool, link, folder, count, jobs))
		return NULL;
	for (size_t i = 0; i < count; i++) {
		const struct input_file *file =
			pool_open_again(pool, object_path(pool->arena, folder, i));

		if (!file)
			return NULL;
		if (!file->object || file->object->lto) {
			diag_error(pool->diag, IN_FILE(file->path),
			           "the compiler made no machine code");
			return NULL;
		}
		adopt(pool->model, runtime, (struct object *)file->object);
	}
	return runtime;
}

static struct symbol *add_label(struct model *model, struct piece *piece, const char *name,
                                int64_t value, uint8_t type)
{
	struct symbol *symbol = model_symbol(model, piece, value);

	symbol->name = name;
	symbol->type = type;
	symbol->size = piece->size;
	VEC_PUSH(model->arena, &piece->symbols, symbol);
	return symbol;
}

const struct symbol *runtime_stub(struct model *model, const struct runtime *runtime,
                                  const char *name, enum piece_kind kind, struct piece **slot)
{
	const struct piece *pattern = runtime->stub->piece;
	struct piece *code = model_piece(model, PIECE_CODE, name);

	*slot = model_piece(model, kind, name);
	(*slot)->size = (*slot)->align = runtime->machine->word;
	const struct symbol *target =
		add_label(model, *slot, arena_printf(model->arena, "%s.slot", name), 0, STT_OBJECT);
	code->bytes = pattern->bytes;
	code->size = pattern->size;
	code->align = pattern->align;
	VEC_EACH (reloc, &pattern->relocs) {
		struct reloc copy = *reloc;

		copy.symbol = target;
		VEC_PUSH(model->arena, &code->relocs, copy);
	}
	const struct symbol *entry = add_label(model, code, name, runtime->stub->value, STT_FUNC);
	VEC_EACH (symbol, &pattern->symbols)
		if ((*symbol)->name[0] == '$') /* mapping symbols */
			VEC_PUSH(model->arena, &code->symbols, *symbol);
	return entry;
}
