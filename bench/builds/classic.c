#include "builds/classic.h"

#include "base/file.h"
#include "base/stamp.h"

#include <string.h>

/* The parts of libc and of the compiler's runtime, which all the programs share. */
static bool is_system_library(const char *word)
{
	return TEXT_IS(word, "-lc", "-lm", "-lpthread", "-pthread", "-ldl", "-lrt", "-lutil",
	               "-lcrypt", "-lresolv", "-lanl", "-lgcc", "-lgcc_eh", "-lstdc++", "-latomic");
}

/* Flags about the finished executable, which "ld -r" rejects or must not act on. */
static bool is_for_executables(const char *word)
{
	return TEXT_IS(word, "-static", "-static-pie", "-pie", "-no-pie", "-s", "-Wl,-s",
	               "-rdynamic", "-Wl,--strip-all", "-Wl,-E") ||
	       (text_after(word, "-Wl,") &&
	        (strstr(word, "gc-sections") || strstr(word, "--icf") || strstr(word, "relax") ||
	         strstr(word, "export-dynamic")));
}

static const char *object_path(const struct maker *maker, const char *stage, size_t program)
{
	return maker_path(maker, stage, region_printf(maker->region, "%zu.o", program));
}

static void combine(const struct maker *maker, size_t program, struct words *libraries)
{
	struct region *region = maker->region;
	const struct link_line *line = &maker->job->capture->lines[program];
	struct recipe recipe = { .output = object_path(maker, "combined", program),
		                 .folder = line->folder };
	bool has_lto = false;

	words_add_all(region, &recipe.argv, &line->driver);
	WORDS_ADD(region, &recipe.argv, "-r", "-nostdlib", "-static", "-Wl,-d", "-Wl,-u,main", "-o",
	          recipe.output);
	VEC_EACH (word, &line->args) {
		has_lto |= text_after(*word, "-flto") != nullptr;
		if (is_system_library(*word) && !words_contain(libraries, *word))
			words_add(region, libraries, *word);
		else if (!is_system_library(*word) && !is_for_executables(*word))
			words_add(region, &recipe.argv, *word);
	}
	if (has_lto && !strstr(words_join(region, &line->driver, " "), "clang"))
		words_add(region, &recipe.argv, "-flinker-output=nolto-rel");
	maker_add(maker, &recipe);
}

static const char *find_objcopy(const struct maker *maker)
{
	struct process ask = {};

	words_add_all(maker->region, &ask.argv, &maker->job->capture->toolchain->cc);
	words_add(maker->region, &ask.argv, "-print-prog-name=objcopy");
	char *answer = process_output(maker->region, maker->diag, NOWHERE, "finding objcopy", &ask);
	return answer ? strsep(&answer, "\n") : "objcopy";
}

/* Dropping the groups keeps the linker from choosing among COMDAT copies that are now private. */
static void hide(const struct maker *maker, const char *objcopy, size_t program)
{
	struct region *region = maker->region;
	const char *input = object_path(maker, "combined", program);
	const char *main = region_printf(region, "crunched_main_%zu", program);
	struct recipe recipe = { .output = object_path(maker, "hidden", program) };

	words_add(region, &recipe.inputs, input);
	WORDS_ADD(region, &recipe.argv, objcopy, "--redefine-sym",
	          region_printf(region, "main=%s", main), "--keep-global-symbol", main,
	          "--remove-section", ".group", input, recipe.output);
	maker_add(maker, &recipe);
}

/* The table's name holds its digest, so that a new table makes a new command. */
static const char *make_dispatcher(const struct maker *maker, const struct build *build)
{
	struct region *region = maker->region;
	struct words lines = {};

	VEC_EACH (name, &maker->job->config->names) {
		words_add(region, &lines, "NAME(\"");
		for (const char *letter = name->name; *letter; letter++)
			words_add(region, &lines,
			          region_printf(region, "\\%03o", (unsigned char)*letter));
		words_add(region, &lines, region_printf(region, "\", %zu)\n", name->program));
	}
	const char *text = words_join(region, &lines, ""), *digest = stamp_digest(region, &lines);
	const char *table = maker_path(maker, "parts", digest),
		   *folder = path_folder(region, table);
	if (!file_is_regular(table) &&
	    (!file_make_folders(region, maker->diag, folder) ||
	     !file_write(region, maker->diag, table, text, strlen(text), 0666)))
		return nullptr;
	return maker_compile(
		maker,
		maker_path(maker, "parts", build->stopped ? "classic-stopped.o" : "classic.o"),
		LIST_OF("classic.c"),
		LIST_OF("-c", "-I", folder, region_printf(region, "-DTABLE=\"%s\"", digest),
	                build->stopped ? "-DSTOPPED" : nullptr));
}

/* A C++ driver if any program needs one. */
static const struct link_line *final_line(const struct maker *maker)
{
	const struct link_line *lines = maker->job->capture->lines;

	for (size_t i = 0; i < maker->job->config->programs.count; i++)
		VEC_EACH (word, &lines[i].driver)
			if (strstr(path_base(*word), "++"))
				return &lines[i];
	return lines;
}

static bool all_made(const struct maker *maker, const char *stage, const char **problem)
{
	const struct config *config = maker->job->config;

	for (size_t i = 0; i < config->programs.count; i++) {
		const char *object = object_path(maker, stage, i);

		if (maker_made(maker, object))
			continue;
		*problem =
			region_printf(maker->region, "the method fails on %s: %s",
		                      config->programs.items[i].name, maker_problem(maker, object));
		return false;
	}
	return true;
}

const char *classic_make(const struct maker *maker, const struct build *build, const char *folder,
                         bool with_symbols, const char **problem)
{
	struct region *region = maker->region;
	const struct config *config = maker->job->config;
	const char *objcopy = find_objcopy(maker), *dispatcher = make_dispatcher(maker, build);
	struct words libraries = {};
	struct recipe link = { .output =
		                       maker_path(maker, folder, with_symbols ? "twin" : "crunch"),
		               .folder = final_line(maker)->folder };

	*problem = "its dispatcher does not compile";
	for (size_t i = 0; dispatcher && i < config->programs.count; i++)
		combine(maker, i, &libraries);
	if (!dispatcher || !all_made(maker, "combined", problem))
		return nullptr;
	words_add_all(region, &link.argv, &final_line(maker)->driver);
	words_add_all(region, &link.argv, &config->cflags);
	words_add_all(region, &link.argv, &config->ldflags);
	WORDS_ADD(region, &link.argv, "-Wl,--gc-sections", "-o", link.output, dispatcher);
	for (size_t i = 0; i < config->programs.count; i++) {
		hide(maker, objcopy, i);
		words_add(region, &link.argv, object_path(maker, "hidden", i));
	}
	if (!all_made(maker, "hidden", problem))
		return nullptr;
	words_add_all(region, &link.argv, &libraries);
	link.argv = maker_link_as(region, &link.argv, false, !with_symbols);
	maker_add(maker, &link);
	bool made = maker_made(maker, link.output);
	*problem = made ? nullptr
	                : region_printf(region, "its link fails: %s",
	                                maker_problem(maker, link.output));
	return made ? link.output : nullptr;
}
