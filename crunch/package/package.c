/* The stage's entry: names the packages, builds those that need it, and reads every record. */
#include "package/package.h"

#include "base/file.h"
#include "package/build.h"
#include "package/lookup.h"

#include <string.h>

/* The same folder may be built twice with different options: the second is NAME.2. */
static const char *unique_name(struct arena *arena, struct map *taken, const char *path)
{
	const char *base = path_base(path);

	if (*base == '.' || !*base)
		base = path_base(path_real(arena, path));
	const char *name = *base ? base : "root";
	for (unsigned number = 2; map_get(taken, name); number++)
		name = arena_printf(arena, "%s.%u", base, number);
	map_put(arena, taken, name, name);
	return name;
}

static struct link_source new_source(struct arena *arena, struct map *taken,
                                     const struct config_package *line)
{
	char *path = arena_strdup(arena, line->path);

	for (size_t end = strlen(path); end > 1 && path[end - 1] == '/';)
		path[--end] = 0;
	return (struct link_source){ .name = unique_name(arena, taken, path),
		                     .path = path,
		                     .place = line->place };
}

/* Makefiles seldom quote their own folder, so its name is kept plain. */
static const char *folder_name(struct arena *arena, const char *name)
{
	struct words words = {};

	if (text_quote(arena, name) == name && !strpbrk(name, "%,:="))
		return name;
	words_add(arena, &words, name);
	return arena_printf(arena, "package-%.12s", stamp_digest(arena, &words));
}

static bool add_build(struct builder *builder, const struct config_package *line,
                      struct link_source *source)
{
	struct arena *arena = builder->arena;
	struct build build = { .builder = builder, .place = line->place, .name = source->name };
	struct words *args = &build.args;

	if (!file_is_folder(line->path))
		return diag_error(builder->diag, line->place, "the package %s is not a folder%s",
		                  line->path,
		                  file_is_regular(line->path) ? "; unpack it first" : "");
	build.tree.source = path_real(arena, line->path);
	build.home = source->home = arena_printf(arena, "%s/packages/%s", builder->work,
	                                         folder_name(arena, build.name));
	if (path_is_under(build.tree.source, path_folder(arena, build.home)) ||
	    strcmp(build.tree.source, builder->work) == 0)
		return diag_error(builder->diag, line->place,
		                  "the package %s is where crunchgen builds; choose another --work",
		                  line->path);
	VEC_EACH (arg, &line->args) {
		const char *system = text_after(*arg, "--build-system=");

		if (system)
			build.system_name = system;
		else if (args == &build.args && strcmp(*arg, "--") == 0)
			args = &build.build_args;
		else
			words_add(arena, args, *arg);
	}
	VEC_PUSH(arena, &builder->builds, build);
	return true;
}

static bool all_are_fresh(const struct builder *builder)
{
	struct map states = {};

	VEC_EACH (build, &builder->builds)
		if (!build_is_fresh(build, &states))
			return false;
	return true;
}

/* The record's copies of objects, unlike the build's own, do not follow a later make. */
static void warn_of_later_links(struct arena *arena, struct diag *diag,
                                const struct link_source *source)
{
	const char *files = arena_printf(arena, "/%s.files/", path_base(source->path));
	struct stat record, output;

	if (stat(source->path, &record) != 0)
		return;
	VEC_EACH (link, &source->record.links) {
		if (!strstr(words_join(arena, &link->args, " "), files))
			continue;
		if (link->digest
		            ? !record_is_overtaken(arena, link)
		            : stat(link->output, &output) != 0 || !file_is_newer(&output, &record))
			continue;
		diag_warning(diag, source->place, "%s has changed since it was recorded",
		             link->output);
		diag_note(diag,
		          "the record holds its old objects: clean it and record the build again");
	}
}

struct packages *package_build_all(struct arena *arena, struct diag *diag,
                                   const struct config *config, const struct toolchain *toolchain,
                                   const struct words *cflags, const char *work, unsigned jobs)
{
	struct packages *packages = ARENA_NEW(arena, struct packages);
	struct builder builder = { .arena = arena,
		                   .diag = diag,
		                   .config = config,
		                   .toolchain = toolchain,
		                   .cflags = cflags,
		                   .work = path_real(arena, work) };
	struct map taken = {};

	VEC_EACH (line, &config->packages) {
		struct link_source source = new_source(arena, &taken, line);

		if (!add_build(&builder, line, &source))
			return nullptr;
		VEC_PUSH(arena, &packages->sources, source);
	}
	VEC_EACH (line, &config->links)
		VEC_PUSH(arena, &packages->sources, new_source(arena, &taken, line));
	if (!all_are_fresh(&builder)) {
		builder.jobs = jobs_new(arena, diag, jobs);
		if (!build_all(&builder))
			return nullptr;
	}
	VEC_EACH (source, &packages->sources) {
		const char *path =
			source->home ? path_join(arena, source->home, "links") : source->path;

		if (!record_read(arena, diag, source->place, path, &source->record))
			return nullptr;
		record_tidy(arena, &source->record);
		if (!source->home)
			warn_of_later_links(arena, diag, source);
	}
	lookup_index(arena, packages);
	return packages;
}
