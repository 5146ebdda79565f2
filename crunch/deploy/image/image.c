/* Chooses what an image holds. */
#include "deploy/image/image.h"

#include "base/file.h"
#include "deploy/image/writer.h"
#include "deploy/install/placement.h"

#include <bsd/stdlib.h>
#include <stdint.h>
#include <string.h>
#include <sys/sysmacros.h>

/* /init for a binary that has a shell but no init. Process 1 must never exit. */
static const char init_script[] =
	"#!/bin/sh\n"
	"export PATH=/rescue:/sbin:/bin:/usr/sbin:/usr/bin HOME=/\n"
	"if command -v mount >/dev/null; then\n"
	"\tmount -t proc proc /proc\n"
	"\tmount -t sysfs sysfs /sys\n"
	"\tmount -t devtmpfs devtmpfs /dev\n"
	"fi\n"
	"if [ -x /etc/rc ]; then /etc/rc; elif [ -f /etc/rc ]; then /bin/sh /etc/rc; fi\n"
	"while :; do /bin/sh; done\n";

struct image_builder {
	struct region *region;
	struct diag *diag;
	struct image_tree tree;
	struct map paths; /* each name of the binary to its path */
};

/* Adds a default, unless a name of the binary has taken its place. */
static bool offer(struct image_builder *builder, struct image_file file)
{
	return tree_find(&builder->tree, file.path) ||
	       tree_put(builder->region, builder->diag, &builder->tree, file);
}

static struct image_file symlink_to(struct region *region, const char *path, const char *target)
{
	return (struct image_file){ path, S_IFLNK | 0777,
		                    .bytes = placement_link_text(region, path, target) };
}

static bool add_names(struct image_builder *builder, const struct placement *placement,
                      const struct manifest *manifest, mode_t mode)
{
	struct region *region = builder->region;
	const struct executable *binary = manifest->executable;
	/* With hard links, /proc/self/exe has the program's name, and running it runs that program.
	 */
	struct image_file file = { placement->binary, S_IFREG | mode, .bytes = binary->bytes,
		                   .size = binary->size,
		                   .identity = { .device = (dev_t)-1, .inode = 1 } };
	bool ok = tree_put(region, builder->diag, &builder->tree, file);

	VEC_EACH (name, &manifest->names)
		if (strcmp(name->name, manifest->binary) == 0)
			map_put(region, &builder->paths, name->name, placement->binary);
	VEC_EACH (link, &placement->links) {
		const char *program = map_get(&placement->aliases, *link);

		file.path = *link;
		map_put(region, &builder->paths, path_base(*link), *link);
		ok = ok && tree_put(region, builder->diag, &builder->tree,
		                    program ? symlink_to(region, *link, program) : file);
	}
	return ok;
}

static bool add_system(struct image_builder *builder)
{
	static const char *const shells[] = { "sh", "dash", "ash", "bash", "ksh", "mksh" };
	const struct image_file fixed[] = {
		{ "bin", .mode = S_IFDIR | 0755 },
		{ "etc", .mode = S_IFDIR | 0755 },
		{ "mnt", .mode = S_IFDIR | 0755 },
		{ "proc", .mode = S_IFDIR | 0755 },
		{ "root", .mode = S_IFDIR | 0700 },
		{ "run", .mode = S_IFDIR | 0755 },
		{ "sys", .mode = S_IFDIR | 0755 },
		{ "tmp", .mode = S_IFDIR | 01777 },
		{ "dev/console", S_IFCHR | 0600, .device = makedev(5, 1) },
		{ "dev/null", S_IFCHR | 0666, .device = makedev(1, 3) },
	};
	const char *init = map_get(&builder->paths, "init"), *shell = nullptr;
	bool ok = true;

	for (size_t i = 0; i < COUNT_OF(fixed); i++)
		ok = ok && offer(builder, fixed[i]);
	for (size_t i = 0; !shell && i < COUNT_OF(shells); i++)
		shell = map_get(&builder->paths, shells[i]);
	if (shell)
		ok = ok && offer(builder, symlink_to(builder->region, "bin/sh", shell));
	if (init)
		ok = ok && offer(builder, symlink_to(builder->region, "init", init));
	return ok;
}

/* The user may have added a shell, an init or a loader, so this comes last. */
static bool finish(struct image_builder *builder, const struct image_options *options,
                   const char *loader, bool boots)
{
	const struct place place = IN_FILE(options->binary);

	if (loader && !tree_find(&builder->tree, loader + strspn(loader, "/"))) {
		diag_warning(builder->diag, place, "it is dynamic, and the image lacks %s", loader);
		diag_note(builder->diag, "add that loader and the shared libraries with --add");
	}
	if (tree_find(&builder->tree, "bin/sh"))
		return offer(builder,
		             (struct image_file){ "init", S_IFREG | 0755, .bytes = init_script,
		                                  .size = strlen(init_script) });
	if (tree_find(&builder->tree, "init")) {
		diag_warning(builder->diag, place, "it has no sh, so the image has no /bin/sh");
	} else if (boots) {
		diag_warning(builder->diag, place,
		             "it has no init and no sh, so the image has no /init");
		diag_note(
			builder->diag,
			"give a program that name with 'ln PROGRAM init', or use --add FILE:/init");
	}
	return true;
}

static bool read_date(struct diag *diag, time_t *date)
{
	const char *text = getenv("SOURCE_DATE_EPOCH"), *problem = nullptr;

	/* A cpio header has 32 bits for the date. */
	*date = text && *text ? strtonum(text, 0, UINT32_MAX, &problem) : 0;
	return !problem ||
	       diag_error(diag, NOWHERE, "SOURCE_DATE_EPOCH=%s: the number is %s", text, problem);
}

bool image_run(struct region *region, struct diag *diag, const struct image_options *options)
{
	struct image_builder builder = { .region = region, .diag = diag };
	const struct manifest *manifest;
	struct image_format format;
	time_t date;

	if (!format_from_name(diag, options->output, &format) || !read_date(diag, &date) ||
	    !(manifest = manifest_read(region, diag, options->binary)))
		return false;
	const struct placement placement =
		placement_make(region, manifest, options->tree, "rescue");
	if (!add_names(&builder, &placement, manifest, options->mode ? options->mode : 0755) ||
	    !add_system(&builder))
		return false;
	VEC_EACH (addition, &options->additions)
		if (!tree_add(region, diag, &builder.tree, *addition, options->output))
			return false;
	const char *usurper = tree_find(&builder.tree, placement.binary)->source;
	if (usurper)
		return diag_error(diag, IN_FILE(usurper), "it would replace the binary, /%s",
		                  placement.binary);
	if (!finish(&builder, options, manifest->executable->interpreter, !format.tar))
		return false;
	tree_sort(&builder.tree);
	builder.tree.is_private |= file_is_private(options->binary);
	return writer_run(region, diag, &builder.tree, format, date, options->output);
}
