#include "capture/make_shim.h"

#include "base/file.h"
#include "capture/compile.h"
#include "package/rule.h"

#include <dirent.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

/* A compiler writes one dependency file, so if the makefile wants its own, ours is a second run. */
static const char script[] = "case \" $* \" in *' -c '*) ;; *) other \"$@\"; exit ;; esac\n"
			     ": >\"$notes/../${0##*/}.used\"\n"
			     "pwd -P >\"$notes/$$\"\n"
			     "case \" $* \" in *' -M'* | *' -Wp,-M'*) ;;\n"
			     "*) compile \"$@\" -MD -MF \"$notes/$$.d\"; exit ;; esac\n"
			     "compile \"$@\" || exit\n"
			     "skip=\n"
			     "for word; do\n"
			     "\tshift\n"
			     "\tcase $skip$word in\n"
			     "\t-MF | -MT | -MQ) skip=skip: ;;\n"
			     "\tskip:*) skip= ;;\n"
			     "\t-c | -M* | -Wp,-M*) ;;\n"
			     "\t-o*) set -- \"$@\" -MQ ${word#-o} ;;\n"
			     "\t*) set -- \"$@\" \"$word\" ;;\n"
			     "\tesac\n"
			     "done\n"
			     "compile \"$@\" -w -M -MF \"$notes/$$.d\"\n";

static bool write_shim(struct workshop *workshop, const char *folder, bool cxx,
                       const struct words *flags, struct make_shims *shims)
{
	struct arena *arena = workshop->arena;
	const char *name = cxx ? "crunch-c++" : "crunch-cc";
	struct words driver = cxx ? workshop->toolchain->cxx : workshop->toolchain->cc;
	struct words cflags = compile_cflags(workshop, cxx);
	const char *command = words_quote(arena, &driver), *theirs = words_quote(arena, &cflags);

	if (!driver.count)
		command =
			"echo 'crunchgen: no C++ compiler matches cc; name one in CXX' >&2; false";
	const char *text =
		arena_printf(arena,
	                     "#!/bin/sh\nnotes=%s\ncompile() { %s %s \"$@\" %s; }\n"
	                     "other() { %s %s \"$@\" %s; }\n%s",
	                     text_quote(arena, path_join(arena, folder, "notes")), command,
	                     words_quote(arena, flags), theirs, command,
	                     words_contain(flags, "-fno-pie") ? "-no-pie" : "", theirs, script);
	words_add(arena, &shims->variables, arena_printf(arena, "%s=%s", cxx ? "CXX" : "CC", name));
	shims->text = arena_printf(arena, "%s%s", shims->text, text);
	return file_write(arena, workshop->diag, arena_printf(arena, "%s/bin/%s", folder, name),
	                  text, strlen(text), 0777);
}

bool make_shim_write(struct workshop *workshop, const char *folder, const struct words *c_flags,
                     const struct words *cxx_flags, struct make_shims *shims)
{
	struct arena *arena = workshop->arena;
	const char *bin = path_join(arena, folder, "bin"),
		   *notes = path_join(arena, folder, "notes");
	const char *search = getenv("PATH");

	if (strchr(bin, ':')) {
		diag_error(workshop->diag, IN_FILE(workshop->work),
		           "makefiles cannot be run from a work folder with ':' in its path");
		diag_note(workshop->diag, "choose another with --work DIR");
		return false;
	}
	*shims = (struct make_shims){ .path = arena_printf(arena, "PATH=%s:%s", bin,
		                                           search ? search : "/bin:/usr/bin"),
		                      .text = "" };
	return file_remove_tree(workshop->diag, notes) &&
	       file_make_folders(arena, workshop->diag, notes) &&
	       file_make_folders(arena, workshop->diag, bin) &&
	       write_shim(workshop, folder, false, c_flags, shims) &&
	       write_shim(workshop, folder, true, cxx_flags, shims);
}

struct map make_shim_read_rules(struct arena *arena, const char *folder)
{
	const char *notes = path_join(arena, folder, "notes");
	DIR *stream = opendir(notes);
	struct map rules = {};

	if (!stream)
		return rules;
	for (const struct dirent *entry; (entry = readdir(stream));) {
		const char *path = path_join(arena, notes, entry->d_name);
		struct stat status;
		size_t size = 0;
		char *where = strchr(entry->d_name, '.') ? nullptr
		                                         : file_read(arena, path, SIZE_MAX, &size);

		if (!where || !size || stat(path, &status) != 0)
			continue;
		where[size - 1] = '\0';
		struct words rule = rule_read(arena, arena_printf(arena, "%s.d", path), where);
		if (rule.count)
			map_put(arena, &rules, path_real(arena, rule.items[0]),
			        arena_copy(arena, &(struct make_note){ rule, status.st_mtim },
			                   sizeof(struct make_note)));
	}
	closedir(stream);
	return rules;
}

bool make_shim_compiled_cxx(struct arena *arena, const char *folder)
{
	return file_is_regular(path_join(arena, folder, "crunch-c++.used"));
}
