#include "capture/keep.h"

#include "base/file.h"
#include "capture/line.h"
#include "elf/hide.h"

#include <string.h>

/* The linker names each file that it opens, which tells what the result depends on. */
static bool join_objects(struct builder *builder, const struct config_program *program,
                         const struct words *command, struct stamp *stamp)
{
	struct arena *arena = builder->arena;
	const char *what = arena_printf(arena, "joining the objects of %s", program->name);
	char *rest = process_output(arena, builder->diag, program->place, what,
	                            &(struct process){ .argv = *command });

	if (!rest)
		return false;
	while (rest) {
		char *line = strsep(&rest, "\n");

		if (!file_is_regular(line))
			line[strcspn(line, "(")] = '\0';
		if (file_is_regular(line))
			stamp_add(arena, stamp, line);
	}
	return true;
}

static bool hide_the_rest(struct builder *builder, const struct config_program *program,
                          const char *object)
{
	struct map found = { 0 };
	struct hide_options options = { .lend = true, .found = &found };

	VEC_EACH (symbol, &program->keep)
		if (strcmp(*symbol, "main") != 0)
			map_put(builder->arena, &options.keep, *symbol, "");
	if (!hide_symbols(builder->arena, builder->diag, object, &options))
		return false;
	VEC_EACH (symbol, &program->keep)
		if (map_get(&options.keep, *symbol) && !map_get(&found, *symbol))
			diag_warning(builder->diag, program->place,
			             "'%s' is to keep the symbol %s, but does not define it",
			             program->name, *symbol);
	return true;
}

static struct words join_command(struct builder *builder, const struct words *inputs,
                                 const char *object)
{
	struct arena *arena = builder->arena;
	struct words command = { 0 }, flags = line_flags(builder);

	words_add_all(arena, &command, &builder->config->cc);
	VEC_EACH (flag, &flags) {
		if (!text_after(*flag, "-Wl,") && !text_after(*flag, "-l") &&
		    strcmp(*flag, "-s") != 0)
			words_add(arena, &command, *flag);
		if (text_after(*flag, "-flto") &&
		    !strstr(words_join(arena, &builder->config->cc, " "), "clang"))
			words_add(arena, &command, "-flinker-output=nolto-rel");
	}
	WORDS_ADD(arena, &command, "-r", "-nostdlib", "-static", "-Wl,--trace", "-o", object);
	words_add_all(arena, &command, inputs);
	return command;
}

const char *keep_make_archive(struct builder *builder, const struct config_program *program,
                              const struct words *inputs)
{
	struct arena *arena = builder->arena;
	const char *folder = builder_folder(builder, "kept", program->name);
	const char *object = path_join(arena, folder, "kept.o");
	const char *stamp_path = path_join(arena, folder, "kept.stamp");
	const char *archive = path_join(arena, folder, "kept.a");
	struct words command = join_command(builder, inputs, object), key = { 0 }, members = { 0 };
	struct stamp stamp = { 0 };

	words_add_all(arena, &key, &command);
	words_add_all(arena, &key, &program->keep);
	if (!folder)
		return NULL;
	if (!stamp_is_fresh(arena, stamp_path, &key)) {
		if (!join_objects(builder, program, &command, &stamp) ||
		    !hide_the_rest(builder, program, object))
			return NULL;
		stamp_add(arena, &stamp, object);
		if (!stamp_write(arena, builder->diag, &stamp, stamp_path, &key))
			return NULL;
	}
	words_add(arena, &members, object);
	builder_add_archive(builder, program->place, &members, archive);
	return archive;
}
