#include "link/input/link.h"

#include "base/file.h"
#include "link/input/flags.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

/* The binary starts at 4 MiB, so no larger page has its start aligned. */
enum { MAX_SCRIPTS = 1024, MAX_PAGE_SIZE = 4 << 20 };

/* What applies to the inputs that follow. */
struct mode {
	bool whole, archives_only, as_needed;
};

struct link_reader {
	struct pool *pool;
	struct region *region;
	struct link *link;
	bool dynamic, own;
	struct words folders;
	const char *sysroot;
	struct mode mode;
	VEC(struct mode) pushed;
	struct map objects; /* those already listed */
	unsigned scripts;
};

static bool read_args(struct link_reader *reader, const struct words *args, const char *script);

bool link_blame(struct diag *diag, const struct link *link)
{
	struct place place = link->line->place;

	diag_note(diag, "in the link of %s, from %s:%u", link->program, place.file, place.line);
	return false;
}

static bool refuse_shared(struct link_reader *reader, const char *path)
{
	diag_error(reader->pool->diag, reader->link->line->place, "%s needs the shared library %s",
	           reader->link->program, path);
	diag_note(reader->pool->diag,
	          "a static binary needs its .a: install the library's static form, or build it "
	          "with\n"
	          "a package line before this one (for autoconf, with --disable-shared)");
	return false;
}

static bool add_file(struct link_reader *reader, const char *path)
{
	struct pool *pool = reader->pool;
	const struct input_file *file = pool_open(pool, path);

	if (file && (file->object || (file->archive && reader->mode.whole))) {
		void **listed = map_slot(reader->region, &reader->objects, &file, sizeof(file));

		if (*listed && file->object && file->object->shared)
			return true;
		if (*listed)
			file = pool_open_again(pool, path);
		*listed = reader;
	}
	if (!file)
		return link_blame(pool->diag, reader->link);
	if (file->object && file->object->shared && !reader->dynamic)
		return refuse_shared(reader, path);
	if (file->script) {
		if (++reader->scripts > MAX_SCRIPTS)
			return diag_error(pool->diag, IN_FILE(path),
			                  "linker scripts name each other in a loop");
		return read_args(reader, file->script, path);
	}
	VEC_PUSH(reader->region, &reader->link->inputs,
	         (struct link_input){ INPUT_FILE, file, reader->mode.whole, reader->mode.as_needed,
	                              .own = reader->own });
	return true;
}

/* The first of the names, in the first folder that has any of them. */
static const char *search(struct link_reader *reader, const char *name, const char *other)
{
	VEC_EACH (folder, &reader->folders) {
		const char *path = path_join(reader->region, *folder, name);

		if (pool_has_file(reader->pool, path))
			return path;
		path = other ? path_join(reader->region, *folder, other) : nullptr;
		if (path && pool_has_file(reader->pool, path))
			return path;
	}
	return nullptr;
}

static bool add_library(struct link_reader *reader, const char *name)
{
	const char *archive = region_printf(reader->region, "lib%s.a", name);
	const char *shared = region_printf(reader->region, "lib%s.so", name);
	const char *path = name[0] == ':' ? search(reader, name + 1, nullptr)
	                   : reader->mode.archives_only || !reader->dynamic
	                           ? search(reader, archive, nullptr)
	                           : search(reader, shared, archive);

	if (path)
		return add_file(reader, path);
	if ((path = search(reader, shared, nullptr)))
		return refuse_shared(reader, path);
	diag_error(reader->pool->diag, reader->link->line->place, "%s: cannot find -l%s",
	           reader->link->program, name);
	diag_note(reader->pool->diag, "looked in %s",
	          words_join(reader->region, &reader->folders, " "));
	return false;
}

/* A script's file is looked for in the sysroot, beside the script, here, then like a library. */
static bool add_named(struct link_reader *reader, const char *name, const char *script)
{
	struct region *region = reader->region;
	const char *path = path_join(region, reader->link->line->folder, name);

	if (!script)
		return add_file(reader, path);
	const char *near = name[0] == '/' && text_after(script, reader->sysroot)
	                           ? region_printf(region, "%s%s", reader->sysroot, name)
	                           : path_join(region, path_folder(region, script), name);
	const char *found = pool_has_file(reader->pool, near)   ? near
	                    : pool_has_file(reader->pool, path) ? path
	                                                        : search(reader, name, nullptr);
	return add_file(reader, found ? found : path);
}

static bool read_number(const char *text, int64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoull(text, &end, 0);
	return end != text && !*end && !errno;
}

static bool add_defsym(struct link_reader *reader, const char *definition)
{
	char *name = region_strdup(reader->region, definition), *out = name;
	struct link_defsym defsym = {};

	for (const char *in = definition; (*out = *in); in++)
		out += !isspace((unsigned char)*in);
	char *value = strchr(name, '=');
	if (!value || value == name)
		return false;
	*value++ = '\0';
	defsym.name = model_name(reader->pool->model, name);
	size_t length = isdigit((unsigned char)*value) ? 0 : strcspn(value, "+-*/()&|<>?~!%^");
	if (length)
		defsym.target =
			model_name(reader->pool->model, region_copy(reader->region, value, length));
	if ((value[length] || !length) && !read_number(value + length, &defsym.offset))
		return false;
	VEC_PUSH(reader->region, &reader->link->defsyms, defsym);
	return true;
}

static void add_wrap(struct link_reader *reader, const char *name)
{
	struct region *region = reader->region;
	struct model *model = reader->pool->model;
	struct link *link = reader->link;
	struct link_wrap *wrap = REGION_NEW(region, struct link_wrap);

	wrap->name = model_name(model, name);
	wrap->wrapper = model_name(model, region_printf(region, "__wrap_%s", name));
	wrap->real = model_name(model, region_printf(region, "__real_%s", name));
	*map_slot(region, &link->wrapped, &wrap->name, sizeof(name_id)) = &wrap->wrapper;
	*map_slot(region, &link->wrapped, &wrap->real, sizeof(name_id)) = &wrap->name;
	VEC_PUSH(region, &link->wraps, *wrap);
}

name_id link_wrapped(const struct link *link, name_id name)
{
	const name_id *other =
		link->wraps.count ? map_find(&link->wrapped, &name, sizeof(name)) : nullptr;

	return other ? *other : 0;
}

static bool refuse_flag(struct link_reader *reader, const char *flag, const char *value,
                        const char *cure)
{
	diag_error(reader->pool->diag, reader->link->line->place,
	           "%s: cannot honour the linker flag %s%s", reader->link->program, flag, value);
	diag_note(reader->pool->diag, "%s", cure);
	return false;
}

static bool apply(struct link_reader *reader, struct flag flag, const char *script)
{
	struct link *link = reader->link;
	struct model *model = reader->pool->model;
	int64_t number;

	switch (flag.kind) {
	case FLAG_UNKNOWN:
		return refuse_flag(
			reader, flag.value, "",
			"all programs share one final link; drop the flag if the program "
			"works without it");
	case FLAG_INPUT:
		return add_named(reader, flag.value, script);
	case FLAG_LIBRARY:
		return add_library(reader, flag.value);
	case FLAG_FINAL:
		words_add(reader->region, &link->final_flags, flag.value);
		break;
	case FLAG_START_GROUP:
	case FLAG_END_GROUP:
		VEC_PUSH(reader->region, &link->inputs,
		         (struct link_input){ .kind = flag.kind == FLAG_START_GROUP
		                                              ? INPUT_START_GROUP
		                                              : INPUT_END_GROUP });
		break;
	case FLAG_WHOLE:
	case FLAG_NO_WHOLE:
		reader->mode.whole = flag.kind == FLAG_WHOLE;
		break;
	case FLAG_STATIC:
	case FLAG_DYNAMIC:
		reader->mode.archives_only = flag.kind == FLAG_STATIC;
		break;
	case FLAG_PUSH:
		VEC_PUSH(reader->region, &reader->pushed, reader->mode);
		break;
	case FLAG_POP:
		if (!reader->pushed.count)
			return refuse_flag(reader, "--pop-state", "",
			                   "no --push-state comes before it");
		reader->mode = reader->pushed.items[--reader->pushed.count];
		break;
	case FLAG_WRAP:
		add_wrap(reader, flag.value);
		break;
	case FLAG_DEFSYM:
		return add_defsym(reader, flag.value) ||
		       refuse_flag(reader, "--defsym=", flag.value,
		                   "the value must be a number, a symbol, or a symbol plus or "
		                   "minus a number");
	case FLAG_UNDEFINED:
	case FLAG_REQUIRE:
		VEC_PUSH(reader->region, &link->demands,
		         (struct link_demand){ model_name(model, flag.value),
		                               flag.kind == FLAG_REQUIRE });
		break;
	case FLAG_ENTRY:
		link->entry = model_name(model, flag.value);
		break;
	case FLAG_GC:
	case FLAG_NO_GC:
		link->gc = flag.kind == FLAG_GC;
		break;
	case FLAG_STACK_SIZE:
		if (!read_number(flag.value, &number) || number < 0 || number > UINT32_MAX)
			return refuse_flag(reader, "-z stack-size=", flag.value,
			                   "the size must be a number below 4 GiB");
		link->stack_size = number;
		break;
	case FLAG_EXEC_STACK:
	case FLAG_NO_EXEC_STACK:
		link->stack =
			flag.kind == FLAG_EXEC_STACK ? STACK_EXECUTABLE : STACK_NOT_EXECUTABLE;
		break;
	case FLAG_MULDEFS:
		link->muldefs = true;
		break;
	case FLAG_FRAME_HEADER:
		link->frame_header = true;
		break;
	case FLAG_RELRO:
	case FLAG_NO_RELRO:
		link->no_relro = flag.kind == FLAG_NO_RELRO;
		break;
	case FLAG_PAGE_SIZE:
		if (!read_number(flag.value, &number) || number <= 0 || number > MAX_PAGE_SIZE ||
		    (number & (number - 1)))
			return refuse_flag(reader, "for the page size ", flag.value,
			                   "it must be a power of two, up to 4 MiB");
		if ((uint64_t)number > link->page_size)
			link->page_size = number;
		break;
	case FLAG_START_STOP_GC:
	case FLAG_NO_START_STOP_GC:
		link->start_stop_gc = flag.kind == FLAG_START_STOP_GC;
		break;
	case FLAG_SORT_SECTION:
		if (!TEXT_IS(flag.value, "name", "alignment"))
			return refuse_flag(reader, "--sort-section=", flag.value,
			                   "it must be name or alignment");
		/* lld sorts only by a linker script's patterns, and by default has no script. */
		if (link->call.linker->kind == LINKER_GNU)
			link->sort = *flag.value == 'n' ? SORT_BY_NAME : SORT_BY_ALIGNMENT;
		break;
	case FLAG_PLUGIN:
		if (!strstr(flag.value, "liblto_plugin") && !strstr(flag.value, "LLVMgold"))
			return refuse_flag(reader, "-plugin ", flag.value,
			                   "only the plug-ins of gcc and clang are known");
		if (link->call.linker->kind == LINKER_GNU)
			link->fat_lto |= strstr(flag.value, "LLVMgold") ? LTO_LLVM : LTO_GCC;
		break;
	case FLAG_FAT_LTO:
		link->fat_lto |= LTO_LLVM;
		break;
	case FLAG_LOADER:
		link->loader = flag.value;
		break;
	case FLAG_RUN_PATH_OR_FILE:
		if (pool_has_file(reader->pool,
		                  path_join(reader->region, link->line->folder, flag.value)))
			return refuse_flag(
				reader, "-R ", flag.value,
				"a crunched program cannot use the addresses of another file");
		[[fallthrough]];
	case FLAG_RUN_PATH:
		words_add(reader->region, &link->run_path, flag.value);
		break;
	case FLAG_FOR_LOADER:
		if (reader->dynamic)
			words_add(reader->region, &link->final_flags, flag.value);
		break;
	case FLAG_EXPORT:
		link->export = flag.value;
		break;
	case FLAG_AS_NEEDED:
	case FLAG_NO_AS_NEEDED:
		reader->mode.as_needed = flag.kind == FLAG_AS_NEEDED;
		break;
	case FLAG_HARMLESS:
	case FLAG_FOLDER:
	case FLAG_SYSROOT:
		break;
	}
	return true;
}

static void add_folder(struct link_reader *reader, const char *folder)
{
	const char *inside = *folder == '=' ? folder + 1 : text_after(folder, "$SYSROOT");

	words_add(reader->region, &reader->folders,
	          inside ? region_printf(reader->region, "%s%s", reader->sysroot, inside)
	                 : path_join(reader->region, reader->link->line->folder, folder));
}

static bool read_args(struct link_reader *reader, const struct words *args, const char *script)
{
	struct region *region = reader->region;
	const struct linker_call *call = &reader->link->call;
	VEC(struct flag) flags = {};
	size_t own_from = 0, own_to = 0;

	for (size_t i = 0; i < args->count;) {
		own_from += i < call->own_from;
		own_to += i < call->own_to;
		struct flag flag = flag_next(region, args, &i);

		if (flag.kind == FLAG_SYSROOT)
			reader->sysroot = strcmp(flag.value, "/") == 0 ? "" : flag.value;
		VEC_PUSH(region, &flags, flag);
	}
	/* Every -L applies to every -l, whatever their order. The linker's own folders come last.
	 */
	VEC_EACH (flag, &flags)
		if (flag->kind == FLAG_FOLDER)
			add_folder(reader, flag->value);
	if (!script && !words_contain(args, "-nostdlib") && !words_contain(args, "--nostdlib"))
		VEC_EACH (folder, &call->linker->folders)
			add_folder(reader, *folder);
	for (size_t i = 0; i < flags.count; i++) {
		if (!script)
			reader->own = i >= own_from && i < own_to;
		if (!apply(reader, flags.items[i], script))
			return false;
	}
	return true;
}

struct link *link_load(struct drivers *drivers, const char *program, const struct link_line *line)
{
	struct pool *pool = drivers->pool;
	struct link *link = REGION_NEW(pool->region, struct link);
	struct link_reader reader = { .pool = pool,
		                      .region = pool->region,
		                      .link = link,
		                      .dynamic = drivers->dynamic,
		                      .sysroot = "" };

	*link = (struct link){ .program = program,
		               .line = line,
		               .entry = model_name(pool->model, "_start") };
	if (!driver_expand(drivers, program, line, &link->call))
		return nullptr;
	link->start_stop_gc = link->call.linker->start_stop_gc;
	if (!read_args(&reader, &link->call.args, nullptr))
		return nullptr;
	VEC_PUSH(pool->region, &link->demands, (struct link_demand){ link->entry, true });
	return link;
}
