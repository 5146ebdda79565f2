#include "reach/scope.h"

#include <string.h>

/* Start files define these, and libc's use of them does not depend on the program. */
static bool is_harmless(const char *name)
{
	return TEXT_IS(name, "_IO_stdin_used", "__data_start", "data_start", "_init", "_fini",
	               "_edata", "_end", "__bss_start");
}

bool scope_check_dynamic(struct scope *scope, struct diag *diag)
{
	const struct link *link = scope->resolution->link;

	VEC_EACH (file, &scope->resolution->shared) {
		VEC_EACH (theirs, &(*file)->object->globals) {
			const struct symbol *ours = scope_meaning(scope, (*theirs)->global)->symbol;

			if (!ours || ours->home == HOME_SHARED || is_harmless((*theirs)->name) ||
			    ELF64_ST_VISIBILITY(ours->other) == STV_HIDDEN)
				continue;
			/* libc calls its own functions directly, except for the allocator's. */
			if ((*theirs)->home == HOME_SHARED && (*theirs)->type != STT_OBJECT &&
			    strstr((*file)->path, "/libc.so") &&
			    !TEXT_IS((*theirs)->name, "malloc", "calloc", "realloc", "free"))
				continue;
			diag_error(diag, link->line->place,
			           "%s: the shared library %s would use '%s' from %s",
			           link->program, (*file)->path, (*theirs)->name,
			           ours->object ? ours->object->name : "--defsym");
			diag_note(diag, "it would do so in every program; move the library from "
			                "libs_so to libs,\n"
			                "or drop libs_so for a static binary");
			return false;
		}
	}
	return true;
}
