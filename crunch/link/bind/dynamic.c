#include "link/bind/scope.h"

#include <string.h>

/* Start files define these, and libc's use of them does not depend on the program. */
static bool is_harmless(const char *name)
{
	return TEXT_IS(name, "_IO_stdin_used", "__data_start", "data_start", "_init", "_fini",
	               "_edata", "_end", "__bss_start");
}

/* The function through which the program could see that its symbols are not exported, or null. */
static const char *looks_up_symbols(struct scope *scope)
{
	static const char *const names[] = { "dlopen",
		                             "dlmopen",
		                             "dlsym",
		                             "dlvsym",
		                             "dladdr",
		                             "dladdr1",
		                             "backtrace_symbols",
		                             "backtrace_symbols_fd" };

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const struct binding *binding =
			scope_global(scope, model_name(scope->model, names[i]))->binding;

		if (binding && binding->wanted_outside_libc)
			return names[i];
	}
	return nullptr;
}

bool scope_check_dynamic(struct scope *scope, struct diag *diag)
{
	const struct link *link = scope->resolution->link;
	const char *lookup = link->export ? looks_up_symbols(scope) : nullptr;

	if (lookup) {
		diag_error(diag, link->line->place, "%s: cannot export its symbols, as %s asks",
		           link->program, link->export);
		diag_note(diag,
		          "it calls %s, which would miss them; all programs share one dynamic "
		          "symbol table",
		          lookup);
		return false;
	}
	VEC_EACH (input, &scope->resolution->shared) {
		const struct input_file *file = (*input)->file;

		VEC_EACH (theirs, &file->object->globals) {
			const struct symbol *ours = scope_global(scope, (*theirs)->global)->symbol;

			if (!ours || ours->home == HOME_SHARED || is_harmless((*theirs)->name) ||
			    ELF64_ST_VISIBILITY(ours->other) == STV_HIDDEN)
				continue;
			/* libc calls its own functions directly, except for the allocator's. */
			if ((*theirs)->home == HOME_SHARED && (*theirs)->type != STT_OBJECT &&
			    strstr(file->path, "/libc.so") &&
			    !TEXT_IS((*theirs)->name, "malloc", "calloc", "realloc", "free"))
				continue;
			diag_error(diag, link->line->place,
			           "%s: the shared library %s would use '%s' from %s",
			           link->program, file->path, (*theirs)->name,
			           ours->object ? ours->object->name : "--defsym");
			diag_note(diag, "it would do so in every program; move the library from "
			                "libs_so to libs,\n"
			                "or drop libs_so for a static binary");
			return false;
		}
	}
	return true;
}
