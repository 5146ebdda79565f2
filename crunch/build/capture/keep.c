#include "build/capture/keep.h"

#include "base/file.h"
#include "build/capture/line.h"
#include "build/driver/arguments.h"
#include "elf/hide.h"

#include <string.h>

static bool join_objects(struct capture_context *context, const struct config_program *program,
                         const struct words *command, const char *object, struct stamp *stamp)
{
	struct region *region = context->region;
	struct process process = { .argv = *command,
		                   .trace = trace_new(region,
		                                      region_printf(region, "%s.trace", object)) };

	VEC_EACH (word, command)
		if (**word != '-' && *word != object)
			stamp_add(region, stamp, *word);
	if (!process_output(region, context->diag, program->place,
	                    region_printf(region, "joining the objects of %s", program->name),
	                    &process))
		return false;
	stamp_add_trace(region, stamp, process.trace, nullptr);
	return true;
}

static bool hide_the_rest(struct capture_context *context, const struct config_program *program,
                          const char *object)
{
	struct map found = {};
	struct hide_options options = { .lend = true, .found = &found };

	VEC_EACH (symbol, &program->keep)
		if (strcmp(*symbol, "main") != 0)
			map_put(context->region, &options.keep, *symbol, "");
	if (!hide_symbols(context->region, context->diag, object, &options))
		return false;
	VEC_EACH (symbol, &program->keep)
		if (map_get(&options.keep, *symbol) && !map_get(&found, *symbol))
			diag_warning(context->diag, program->place,
			             "'%s' is to keep the symbol %s, but does not define it",
			             program->name, *symbol);
	return true;
}

static struct words join_command(struct capture_context *context, const struct words *inputs,
                                 const char *object)
{
	struct region *region = context->region;
	struct words command = {}, flags = line_flags(context);

	flags = arguments_select(region, &flags, KINDS_GENERAL | KIND(FOLDER));
	words_add_all(region, &command, &context->toolchain->cc);
	words_add_all(region, &command, &flags);
	VEC_EACH (flag, &flags)
		if (text_after(*flag, "-flto") && !context->toolchain->clang)
			words_add(region, &command, "-flinker-output=nolto-rel");
	WORDS_ADD(region, &command, "-r", "-nostdlib", "-static", "-o", object);
	words_add_all(region, &command, inputs);
	return command;
}

const char *keep_make_archive(struct capture_context *context, const struct config_program *program,
                              const struct words *inputs)
{
	struct region *region = context->region;
	const char *folder = context_folder(context, "kept", program->name);
	const char *object = path_join(region, folder, "kept.o");
	const char *stamp_path = path_join(region, folder, "kept.stamp");
	const char *archive = path_join(region, folder, "kept.a");
	struct words command = join_command(context, inputs, object), key = {}, members = {};
	struct stamp stamp = {};

	words_add_all(region, &key, &command);
	words_add_all(region, &key, &program->keep);
	if (!folder)
		return nullptr;
	if (!stamp_is_fresh(region, stamp_path, &key)) {
		if (!join_objects(context, program, &command, object, &stamp) ||
		    !hide_the_rest(context, program, object))
			return nullptr;
		stamp_add(region, &stamp, object);
		if (!stamp_write(region, context->diag, &stamp, stamp_path, &key))
			return nullptr;
	}
	words_add(region, &members, object);
	context_add_archive(context, program->place, &members, archive);
	return archive;
}
