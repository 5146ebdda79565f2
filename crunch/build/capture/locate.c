#include "build/capture/locate.h"

#include "base/file.h"
#include "config/sources.h"

#include <string.h>
#include <sys/utsname.h>

struct words locate_object_folders(struct region *region, const struct config *config,
                                   const char *folder)
{
	const struct config_options *options = &config->options;
	const char *prefix =
		options->object_prefix ? options->object_prefix : getenv("MAKEOBJDIRPREFIX");
	const char *machine = getenv("MACHINE");
	struct words folders = {};
	struct utsname system;

	uname(&system);
	prefix = path_absolute(region, prefix && *prefix ? prefix : "/usr/obj");
	words_add(region, &folders, path_join(region, prefix, folder + 1));
	if (options->object_folder)
		words_add(region, &folders, path_join(region, folder, options->object_folder));
	WORDS_ADD(region, &folders,
	          region_printf(region, "%s/obj.%s", folder, machine ? machine : system.machine),
	          path_join(region, folder, "obj"), folder);
	return folders;
}

static const char *find_makefile(struct region *region, const struct config *config,
                                 const struct config_program *program, const char *folder)
{
	static const char *const names[] = { "Makefile.bsd-wrapper", "BSDmakefile", "GNUmakefile",
		                             "makefile", "Makefile" };
	const char *override = region_printf(region, "Makefile.%s", program->name);

	if (program->makefile)
		return path_join(region, folder, program->makefile);
	/* FreeBSD lets one in the current folder stand in. Makefile.in is no such file. */
	if (config->options.dialect == DIALECT_FREEBSD && file_is_regular(override) &&
	    !TEXT_IS(program->name, "in", "am", "inc"))
		return path_absolute(region, override);
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (file_is_regular(path_join(region, folder, names[i])))
			return path_join(region, folder, names[i]);
	return nullptr;
}

/* With special objs and no makefile, each is compiled from its source, or else lies ready. */
static void list_objs(struct region *region, const struct config *config,
                      const struct config_program *program, struct origin *origin)
{
	struct words folders = {};

	if (program->objdir)
		words_add(region, &folders, path_absolute(region, program->objdir));
	else
		folders = locate_object_folders(region, config, origin->folder);
	VEC_EACH (name, &program->objs) {
		const char *object = nullptr, *source = nullptr;

		VEC_EACH (folder, &folders)
			if (!object || !file_is_regular(object))
				object = path_join(region, *folder, *name);
		if (origin->folder && text_ends_with(*name, ".o") && **name != '/' &&
		    !config->options.prebuilt && !(program->objdir && file_is_regular(object)))
			source = sources_with_stem(region,
			                           region_printf(region, "%s/%.*s", origin->folder,
			                                         (int)strlen(*name) - 2, *name));
		words_add(region, source ? &origin->sources : &origin->objects,
		          source ? source : object);
	}
	origin->kind = origin->sources.count ? ORIGIN_SOURCES : ORIGIN_OBJECTS;
}

static struct origin look_in_folder(struct region *region, const struct config *config,
                                    const struct config_program *program, const char *root,
                                    const char *folder)
{
	struct origin origin = { .root = root, .folder = folder };

	if (!file_is_folder(folder))
		return (struct origin){};
	origin.makefile = find_makefile(region, config, program, folder);
	if (origin.makefile)
		origin.kind = ORIGIN_MAKEFILE;
	else if (program->objs.count)
		list_objs(region, config, program, &origin);
	else if ((origin.sources = sources_in(region, folder)).count)
		origin.kind = ORIGIN_SOURCES;
	return origin;
}

static struct origin lone_source(struct region *region, const char *root, const char *source)
{
	struct origin origin = { .kind = source ? ORIGIN_SOURCES : ORIGIN_NONE, .root = root };

	WORDS_ADD(region, &origin.sources, source);
	return origin;
}

static struct origin look_under(struct region *region, const struct config *config,
                                const struct config_program *program, const char *srcdir)
{
	const char *root = path_real(region, srcdir),
		   *stem = path_join(region, root, program->name);
	struct origin origin = look_in_folder(region, config, program, root, stem);

	return origin.kind ? origin : lone_source(region, root, sources_with_stem(region, stem));
}

static struct origin search(struct region *region, struct diag *diag, const struct config *config,
                            const struct config_program *program)
{
	VEC_EACH (srcdir, &config->search) {
		struct origin origin = look_under(region, config, program, srcdir->path);
		struct origin other = {};

		if (srcdir->fallback)
			other = look_under(region, config, program, srcdir->fallback);
		if (origin.kind && other.kind) {
			diag_warning(diag, srcdir->place, "taking '%s' from the current folder",
			             program->name);
			diag_note(diag, "there is also one in %s", srcdir->fallback);
		}
		origin = origin.kind ? origin : other;
		origin.yields = srcdir->after_package;
		if (origin.kind)
			return origin;
	}
	return (struct origin){};
}

static struct origin look_at_srcdir(struct region *region, const struct config *config,
                                    const struct config_program *program)
{
	const char *path = path_real(region, program->srcdir);

	if (file_is_regular(path) && sources_language(path) != LANGUAGE_NONE)
		return lone_source(region, path_folder(region, path), path);
	return look_in_folder(region, config, program, path, path);
}

struct origin locate_program(struct region *region, struct diag *diag, const struct config *config,
                             const struct config_program *program)
{
	struct origin origin = {};

	if (program->from)
		return origin;
	origin = program->srcdir ? look_at_srcdir(region, config, program)
	                         : search(region, diag, config, program);
	if (program->objpaths.count) {
		/* The makefile stays known, in case the objects are still to be made. */
		origin = (struct origin){ ORIGIN_OBJECTS, .folder = origin.folder,
			                  .makefile = origin.makefile };
		VEC_EACH (path, &program->objpaths)
			words_add(region, &origin.objects, path_absolute(region, *path));
	} else if (!origin.kind && program->objs.count && program->objdir) {
		origin = (struct origin){};
		list_objs(region, config, program, &origin);
	}
	return origin;
}

void locate_report(struct region *region, struct diag *diag, const struct config *config,
                   const struct config_program *program)
{
	const char *name = program->name;

	if (program->srcdir) {
		diag_error(diag, program->srcdir_place, "cannot find the program '%s': %s %s", name,
		           file_is_folder(program->srcdir) ? "no makefile or source is in"
		                                           : "there is no folder",
		           program->srcdir);
		return;
	}
	diag_error(diag, program->place, "cannot find the program '%s'", name);
	if (config->srcdirs.count)
		diag_note(diag,
		          "there is no %s.c, and no %s/ with sources or a makefile, in: %.500s",
		          name, name, words_quote(region, &config->srcdirs));
	if (!config->packages.count && !config->links.count)
		diag_note(diag,
		          "to say where it is: srcdirs DIR, package DIR, or special %s objpaths",
		          name);
}
