#include "capture/keep.h"

#include "base/file.h"
#include "capture/line.h"
#include "driver/arguments.h"
#include "elf/hide.h"

#include <string.h>

static bool join_objects(struct workshop *workshop, const struct config_program *program,
                         const struct words *command, const char *object, struct stamp *stamp)
{
	struct arena *arena = workshop->arena;
	struct process process = {
		.argv = *command, .trace = trace_new(arena, arena_printf(arena, "%s.trace", object))
	};

	VEC_EACH (word, command)
		if (**word != '-' && *word != object)
			stamp_add(arena, stamp, *word);
	if (!process_output(arena, workshop->diag, program->place,
	                    arena_printf(arena, "joining the objects of %s", program->name),
	                    &process))
		return false;
	stamp_add_trace(arena, stamp, process.trace, nullptr);
	return true;
}

static bool hide_the_rest(struct workshop *workshop, const struct config_program *program,
                          const char *object)
{
	struct map found = {};
	struct hide_options options = { .lend = true, .found = &found };

	VEC_EACH (symbol, &program->keep)
		if (strcmp(*symbol, "main") != 0)
			map_put(workshop->arena, &options.keep, *symbol, "");
	if (!hide_symbols(workshop->arena, workshop->diag, object, &options))
		return false;
	VEC_EACH (symbol, &program->keep)
		if (map_get(&options.keep, *symbol) && !map_get(&found, *symbol))
			diag_warning(workshop->diag, program->place,
			             "'%s' is to keep the symbol %s, but does not define it",
			             program->name, *symbol);
	return true;
}

static struct words join_command(struct workshop *workshop, const struct words *inputs,
                                 const char *object)
{
	struct arena *arena = workshop->arena;
	struct words command = {}, flags = line_flags(workshop);

	flags = arguments_select(arena, &flags, KINDS_GENERAL | KIND(FOLDER));
	words_add_all(arena, &command, &workshop->toolchain->cc);
	words_add_all(arena, &command, &flags);
	VEC_EACH (flag, &flags)
		if (text_after(*flag, "-flto") && !workshop->toolchain->clang)
			words_add(arena, &command, "-flinker-output=nolto-rel");
	WORDS_ADD(arena, &command, "-r", "-nostdlib", "-static", "-o", object);
	words_add_all(arena, &command, inputs);
	return command;
}

const char *keep_make_archive(struct workshop *workshop, const struct config_program *program,
                              const struct words *inputs)
{
	struct arena *arena = workshop->arena;
	const char *folder = workshop_folder(workshop, "kept", program->name);
	const char *object = path_join(arena, folder, "kept.o");
	const char *stamp_path = path_join(arena, folder, "kept.stamp");
	const char *archive = path_join(arena, folder, "kept.a");
	struct words command = join_command(workshop, inputs, object), key = {}, members = {};
	struct stamp stamp = {};

	words_add_all(arena, &key, &command);
	words_add_all(arena, &key, &program->keep);
	if (!folder)
		return nullptr;
	if (!stamp_is_fresh(arena, stamp_path, &key)) {
		if (!join_objects(workshop, program, &command, object, &stamp) ||
		    !hide_the_rest(workshop, program, object))
			return nullptr;
		stamp_add(arena, &stamp, object);
		if (!stamp_write(arena, workshop->diag, &stamp, stamp_path, &key))
			return nullptr;
	}
	words_add(arena, &members, object);
	workshop_add_archive(workshop, program->place, &members, archive);
	return archive;
}
