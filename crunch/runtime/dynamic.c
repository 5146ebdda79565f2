/*
 * Only in a dynamic binary. There the loader and libc find constructors through the dynamic
 * section, which all programs share. It lists these functions, which run the chosen program's.
 */
#include "system.h"

typedef void initializer(int argc, char **argv, char **envp);
typedef void finalizer(void);

extern HIDDEN initializer *const __preinit_array_start[], *const __preinit_array_end[];
extern HIDDEN initializer *const __init_array_start[], *const __init_array_end[];
extern HIDDEN finalizer *const __fini_array_start[], *const __fini_array_end[];
extern initializer _init __attribute__((weak));
extern finalizer _fini __attribute__((weak));
extern char *program_invocation_name, *program_invocation_short_name;

/* Read through a variable, so that the code below is the same in every program. */
HIDDEN struct {
	initializer *const *preinit, *const *preinit_end, *const *init, *const *init_end;
	finalizer *const *fini, *const *fini_end;
	initializer *first;
	finalizer *last;
} crunch_hooks = { __preinit_array_start,
	           __preinit_array_end,
	           __init_array_start,
	           __init_array_end,
	           __fini_array_start,
	           __fini_array_end,
	           _init,
	           _fini };

HIDDEN void crunch_initialize(int argc, char **argv, char **envp)
{
	for (initializer *const *call = crunch_hooks.preinit; call < crunch_hooks.preinit_end;
	     call++)
		(*call)(argc, argv, envp);
	if (crunch_hooks.first)
		crunch_hooks.first(argc, argv, envp);
	for (initializer *const *call = crunch_hooks.init; call < crunch_hooks.init_end; call++)
		(*call)(argc, argv, envp);
}

HIDDEN void crunch_finalize(void)
{
	for (finalizer *const *call = crunch_hooks.fini_end; call > crunch_hooks.fini;)
		(*--call)();
	if (crunch_hooks.last)
		crunch_hooks.last();
}

/* The loader has already told libc the name that the binary was started with. */
HIDDEN void crunch_rename(char *name)
{
	program_invocation_name = program_invocation_short_name = name;
	for (; *name; name++)
		if (*name == '/')
			program_invocation_short_name = name + 1;
}
