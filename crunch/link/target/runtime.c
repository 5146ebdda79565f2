#include "link/target/runtime.h"

#include "base/file.h"
#include "base/jobs.h"

#include <string.h>

/* Those to compile come first, and the last of them is only for a dynamic binary. */
enum { COMPILED = 9 };
/* clang-format off */
static const struct {
	const char *name, *text;
} sources[] = {
	{ "machine.S", (const char[]){
#embed "../../runtime/machine.S" suffix(, 0)
	} },
	{ "entry.c", (const char[]){
#embed "../../runtime/entry.c" suffix(, 0)
	} },
	{ "privileges.c", (const char[]){
#embed "../../runtime/privileges.c" suffix(, 0)
	} },
	{ "dispatch.c", (const char[]){
#embed "../../runtime/dispatch.c" suffix(, 0)
	} },
	{ "say.c", (const char[]){
#embed "../../runtime/say.c" suffix(, 0)
	} },
	{ "arena.c", (const char[]){
#embed "../../runtime/arena.c" suffix(, 0)
	} },
	{ "ifunc.c", (const char[]){
#embed "../../runtime/ifunc.c" suffix(, 0)
	} },
	{ "huge_page.c", (const char[]){
#embed "../../runtime/huge_page.c" suffix(, 0)
	} },
	{ "dynamic.c", (const char[]){
#embed "../../runtime/dynamic.c" suffix(, 0)
	} },
	{ "abi.h", (const char[]){
#embed "../../runtime/abi.h" suffix(, 0)
	} },
	{ "entry.h", (const char[]){
#embed "../../runtime/entry.h" suffix(, 0)
	} },
	{ "system.h", (const char[]){
#embed "../../runtime/system.h" suffix(, 0)
	} },
};
/* clang-format on */
static_assert(COMPILED <= COUNT_OF(sources));

name_id runtime_name(struct model *model, const char *name)
{
	char full[128];

	snprintf(full, sizeof(full), RUNTIME_PREFIX "%s", name);
	return model_name(model, full);
}

/* The runtime runs before libc has set anything up, so it may call nothing of libc's. */
static struct words compile_command(struct region *region, const struct target *target)
{
	struct words argv = {};

	words_add_all(region, &argv, &target->link->call.toolchain);
	words_add_all(region, &argv, &target->baseline);
	WORDS_ADD(region, &argv, "-c", "-w", "-std=gnu11", "-Os", "-g0", "-ffreestanding",
	          "-fno-builtin", "-fno-pie", "-fno-lto", "-fno-common", "-fno-strict-aliasing",
	          "-fno-stack-protector", "-fno-asynchronous-unwind-tables", "-fno-unwind-tables",
	          "-ffunction-sections", "-fdata-sections");
	return argv;
}

static const char *object_path(struct region *region, const char *folder, size_t index)
{
	return region_printf(region, "%s/%s.o", folder, sources[index].name);
}

static bool compile(struct pool *pool, const struct target *target, const char *folder,
                    size_t count, unsigned jobs)
{
	struct region *region = pool->region;
	const struct link *link = target->link;
	const char *stamp_path = path_join(region, folder, "stamp");
	struct words command = compile_command(region, target), key = {};
	struct stamp stamp = {};

	words_add_all(region, &key, &command);
	words_add(region, &key, sources[count - 1].name);
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		words_add(region, &key, sources[i].text);
	if (stamp_is_fresh(region, stamp_path, &key))
		return true;
	stamp_add_command(region, &stamp, &link->call.toolchain);
	if (!file_make_folders(region, pool->diag, folder))
		return false;
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		if (!file_write(region, pool->diag, path_join(region, folder, sources[i].name),
		                sources[i].text, strlen(sources[i].text), 0666))
			return false;

	struct trace *traces[COMPILED];
	struct jobs *pending = jobs_new(region, pool->diag, jobs);
	for (size_t i = 0; i < count; i++) {
		struct task task = { .place = link->line->place,
			             .what = region_printf(region, "compiling the runtime's %s",
			                                   sources[i].name) };
		struct process *process = &task.process;

		process->folder = link->line->folder;
		process->trace = traces[i] = trace_new(
			region, region_printf(region, "%s/%s.trace", folder, sources[i].name));
		process->log = region_printf(region, "%s/%s.log", folder, sources[i].name);
		words_add_all(region, &process->argv, &command);
		/* The driver may be a C++ one. */
		WORDS_ADD(region, &process->argv, "-x",
		          text_ends_with(sources[i].name, ".c") ? "c" : "assembler-with-cpp",
		          path_join(region, folder, sources[i].name), "-o",
		          object_path(region, folder, i));
		jobs_add(pending, &task);
	}
	if (!jobs_run(pending))
		return false;
	for (size_t i = 0; i < count; i++) {
		stamp_add_trace(region, &stamp, traces[i], folder);
		stamp_add(region, &stamp, object_path(region, folder, i));
	}
	return stamp_write(region, pool->diag, &stamp, stamp_path, &key);
}

/* Nothing else holds these objects yet, so they can still be changed. */
static void adopt(struct model *model, struct runtime *runtime, struct object *object)
{
	object->in_runtime = true;
	object->name = region_printf(model->region, "the runtime's %s", path_base(object->name));
	VEC_EACH (global, &object->globals) {
		struct symbol *symbol = (struct symbol *)*global;

		if (text_after(symbol->name, "crunch_"))
			symbol->global = runtime_name(model, symbol->name);
		if (strcmp(symbol->name, "crunch_stub") == 0)
			runtime->stub = symbol;
		if (strcmp(symbol->name, "crunch_main") == 0 && symbol->piece)
			runtime->entry = object;
	}
	VEC_PUSH(model->region, &runtime->objects, object);
}

const struct runtime *runtime_load(struct pool *pool, const struct target *target, const char *work,
                                   unsigned jobs)
{
	struct runtime *runtime = REGION_NEW(pool->region, struct runtime);
	const char *folder = path_join(pool->region, work, "runtime");
	size_t count = COMPILED - !target->dynamic;

	if (!compile(pool, target, folder, count, jobs))
		return nullptr;
	stamp_include(pool->region, &pool->stamp, path_join(pool->region, folder, "stamp"));
	for (size_t i = 0; i < count; i++) {
		const struct input_file *file =
			pool_open_again(pool, object_path(pool->region, folder, i));

		if (!file)
			return nullptr;
		if (!file->object || file->object->lto) {
			diag_error(pool->diag, IN_FILE(file->path),
			           "the compiler made no machine code");
			return nullptr;
		}
		adopt(pool->model, runtime, (struct object *)file->object);
	}
	if (runtime->stub && runtime->entry)
		return runtime;
	diag_error(pool->diag, IN_FILE(folder), "the compiler left out a part of the runtime");
	return nullptr;
}
