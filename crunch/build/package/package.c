/* The stage's entry: names the packages, builds those that need it, and reads every record. */
#include "build/package/package.h"

#include "base/file.h"
#include "build/package/build.h"
#include "build/package/lookup.h"

#include <string.h>

/* The same folder may be built twice with different options: the second is NAME.2. */
static const char *unique_name(struct region *region, struct map *taken, const char *path)
{
	const char *base = path_base(path);

	if (*base == '.' || !*base)
		base = path_base(path_real(region, path));
	const char *name = *base ? base : "root";
	for (unsigned number = 2; map_get(taken, name); number++)
		name = region_printf(region, "%s.%u", base, number);
	map_put(region, taken, name, name);
	return name;
}

static struct link_source new_source(struct region *region, struct map *taken,
                                     const struct config_package *line)
{
	char *path = region_strdup(region, line->path);

	for (size_t end = strlen(path); end > 1 && path[end - 1] == '/';)
		path[--end] = 0;
	return (struct link_source){ .name = unique_name(region, taken, path),
		                     .path = path,
		                     .place = line->place };
}

/* Makefiles seldom quote their own folder, so its name is kept plain. */
static const char *folder_name(struct region *region, const char *name)
{
	struct words words = {};

	if (text_quote(region, name) == name && !strpbrk(name, "%,:="))
		return name;
	words_add(region, &words, name);
	return region_printf(region, "package-%.12s", stamp_digest(region, &words));
}

static bool add_build(struct package_builder *builder, const struct config_package *line,
                      struct link_source *source)
{
	struct region *region = builder->region;
	struct package_build build = { .builder = builder,
		                       .place = line->place,
		                       .name = source->name };
	struct words *args = &build.args;

	if (!file_is_folder(line->path))
		return diag_error(builder->diag, line->place, "the package %s is not a folder%s",
		                  line->path,
		                  file_is_regular(line->path) ? "; unpack it first" : "");
	build.tree.source = path_real(region, line->path);
	build.home = source->home = region_printf(region, "%s/packages/%s", builder->work,
	                                          folder_name(region, build.name));
	if (path_is_under(build.tree.source, path_folder(region, build.home)) ||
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
			words_add(region, args, *arg);
	}
	VEC_PUSH(region, &builder->builds, build);
	return true;
}

static bool all_are_fresh(const struct package_builder *builder)
{
	struct map states = {};

	VEC_EACH (build, &builder->builds)
		if (!build_is_fresh(build, &states))
			return false;
	return true;
}

/* The record's copies of objects, unlike the build's own, do not follow a later make. */
static void warn_of_later_links(struct region *region, struct diag *diag,
                                const struct link_source *source)
{
	const char *files = region_printf(region, "/%s.files/", path_base(source->path));
	struct stat record, output;

	if (stat(source->path, &record) != 0)
		return;
	VEC_EACH (link, &source->record.links) {
		if (!strstr(words_join(region, &link->args, " "), files))
			continue;
		if (link->digest
		            ? !record_is_overtaken(region, link)
		            : stat(link->output, &output) != 0 || !file_is_newer(&output, &record))
			continue;
		diag_warning(diag, source->place, "%s has changed since it was recorded",
		             link->output);
		diag_note(diag,
		          "the record holds its old objects: clean it and record the build again");
	}
}

struct packages *package_build_all(struct region *region, struct diag *diag,
                                   const struct config *config, const struct toolchain *toolchain,
                                   const char *work, unsigned jobs)
{
	struct packages *packages = REGION_NEW(region, struct packages);
	struct words cflags = toolchain_crunch_flags(region, nullptr, false);
	struct package_builder builder = { .region = region,
		                           .diag = diag,
		                           .config = config,
		                           .toolchain = toolchain,
		                           .cflags = &cflags,
		                           .work = path_real(region, work) };
	struct map taken = {};

	words_add_all(region, &cflags, &config->cflags);
	VEC_EACH (line, &config->packages) {
		struct link_source source = new_source(region, &taken, line);

		if (!add_build(&builder, line, &source))
			return nullptr;
		VEC_PUSH(region, &packages->sources, source);
	}
	VEC_EACH (line, &config->links)
		VEC_PUSH(region, &packages->sources, new_source(region, &taken, line));
	if (!all_are_fresh(&builder)) {
		builder.jobs = jobs_new(region, diag, jobs);
		if (!build_all(&builder))
			return nullptr;
	}
	VEC_EACH (source, &packages->sources) {
		const char *path =
			source->home ? path_join(region, source->home, "links") : source->path;

		if (!record_read(region, diag, source->place, path, &source->record))
			return nullptr;
		record_tidy(region, &source->record);
		if (!source->home)
			warn_of_later_links(region, diag, source);
	}
	lookup_index(region, packages);
	return packages;
}
