#include "target/runtime.h"

#include "base/file.h"
#include "base/jobs.h"

#include <string.h>

/* Those to compile come first, and the last of them is only for a dynamic binary. */
enum { COMPILED = 8 };
/* clang-format off */
static const struct {
	const char *name, *text;
} sources[] = {
	{ "machine.S", (const char[]){
#embed "../runtime/machine.S" suffix(, 0)
	} },
	{ "entry.c", (const char[]){
#embed "../runtime/entry.c" suffix(, 0)
	} },
	{ "privileges.c", (const char[]){
#embed "../runtime/privileges.c" suffix(, 0)
	} },
	{ "dispatch.c", (const char[]){
#embed "../runtime/dispatch.c" suffix(, 0)
	} },
	{ "say.c", (const char[]){
#embed "../runtime/say.c" suffix(, 0)
	} },
	{ "arena.c", (const char[]){
#embed "../runtime/arena.c" suffix(, 0)
	} },
	{ "ifunc.c", (const char[]){
#embed "../runtime/ifunc.c" suffix(, 0)
	} },
	{ "dynamic.c", (const char[]){
#embed "../runtime/dynamic.c" suffix(, 0)
	} },
	{ "abi.h", (const char[]){
#embed "../runtime/abi.h" suffix(, 0)
	} },
	{ "entry.h", (const char[]){
#embed "../runtime/entry.h" suffix(, 0)
	} },
	{ "system.h", (const char[]){
#embed "../runtime/system.h" suffix(, 0)
	} },
};
/* clang-format on */

name_id runtime_name(struct model *model, const char *name)
{
	char full[128];

	snprintf(full, sizeof(full), RUNTIME_PREFIX "%s", name);
	return model_name(model, full);
}

/* The runtime runs before libc has set anything up, so it may call nothing of libc's. */
static struct words compile_command(struct arena *arena, const struct target *target)
{
	struct words argv = {};

	words_add_all(arena, &argv, &target->link->call.toolchain);
	words_add_all(arena, &argv, &target->baseline);
	WORDS_ADD(arena, &argv, "-c", "-w", "-std=gnu11", "-Os", "-g0", "-ffreestanding",
	          "-fno-builtin", "-fno-pie", "-fno-lto", "-fno-common", "-fno-strict-aliasing",
	          "-fno-stack-protector", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables",
	          "-ffunction-sections", "-fdata-sections");
	return argv;
}

static const char *object_path(struct arena *arena, const char *folder, size_t index)
{
	return arena_printf(arena, "%s/%s.o", folder, sources[index].name);
}

static bool compile(struct pool *pool, const struct target *target, const char *folder,
                    size_t count, unsigned jobs)
{
	struct arena *arena = pool->arena;
	const struct link *link = target->link;
	const char *stamp_path = path_join(arena, folder, "stamp");
	struct words command = compile_command(arena, target), key = {};
	struct stamp stamp = {};

	words_add_all(arena, &key, &command);
	words_add(arena, &key, sources[count - 1].name);
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		words_add(arena, &key, sources[i].text);
	if (stamp_is_fresh(arena, stamp_path, &key))
		return true;
	stamp_add_command(arena, &stamp, &link->call.toolchain);
	if (!file_make_folders(arena, pool->diag, folder))
		return false;
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		if (!file_write(arena, pool->diag, path_join(arena, folder, sources[i].name),
		                sources[i].text, strlen(sources[i].text), 0666))
			return false;

	struct trace *traces[COMPILED];
	struct jobs *pending = jobs_new(arena, pool->diag, jobs);
	for (size_t i = 0; i < count; i++) {
		struct task task = { .place = link->line->place,
			             .what = arena_printf(arena, "compiling the runtime's %s",
			                                  sources[i].name) };
		struct process *process = &task.process;

		process->folder = link->line->folder;
		process->trace = traces[i] = trace_new(
			arena, arena_printf(arena, "%s/%s.trace", folder, sources[i].name));
		process->log = arena_printf(arena, "%s/%s.log", folder, sources[i].name);
		words_add_all(arena, &process->argv, &command);
		/* The driver may be a C++ one. */
		WORDS_ADD(arena, &process->argv, "-x",
		          text_ends_with(sources[i].name, ".c") ? "c" : "assembler-with-cpp",
		          path_join(arena, folder, sources[i].name), "-o",
		          object_path(arena, folder, i));
		jobs_add(pending, &task);
	}
	if (!jobs_run(pending))
		return false;
	for (size_t i = 0; i < count; i++) {
		stamp_add_trace(arena, &stamp, traces[i], folder);
		stamp_add(arena, &stamp, object_path(arena, folder, i));
	}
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
		if (strcmp(symbol->name, "crunch_main") == 0 && symbol->piece)
			runtime->entry = object;
	}
	VEC_PUSH(model->arena, &runtime->objects, object);
}

const struct runtime *runtime_load(struct pool *pool, const struct target *target, const char *work,
                                   unsigned jobs)
{
	struct runtime *runtime = ARENA_NEW(pool->arena, struct runtime);
	const char *folder = path_join(pool->arena, work, "runtime");
	size_t count = COMPILED - !target->dynamic;

	if (!compile(pool, target, folder, count, jobs))
		return nullptr;
	stamp_include(pool->arena, &pool->stamp, path_join(pool->arena, folder, "stamp"));
	for (size_t i = 0; i < count; i++) {
		const struct input_file *file =
			pool_open_again(pool, object_path(pool->arena, folder, i));

		if (!file)
			return nullptr;
		if (!file->object || file->object->lto) {
			diag_error(pool->diag, IN_FILE(file->path),
			           "the compiler made no machine code");
			return nullptr;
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
	(*slot)->size = (*slot)->align = pattern->object->machine->word;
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
