/*
 * glibc runs the ifunc resolvers listed between __rela_iplt_start and __rela_iplt_end. That list
 * differs between programs, and so would glibc's start-up code. Instead all get the same list of
 * one resolver, which runs those of the chosen program.
 */
#include "system.h"

/* Each machine gives resolvers up to three words about the processor. */
typedef word resolver(word, word, word);

struct ifunc {
	word *slot;
	resolver *resolve;
};

/* The generator makes this for each program. It ends with a null slot. */
extern HIDDEN const struct ifunc crunch_ifunc_table[];

/* Read through a variable, so that the code below is the same in every program. */
static const struct ifunc *volatile table = crunch_ifunc_table;

static word resolve_all(word a, word b, word c)
{
	for (const struct ifunc *ifunc = table; ifunc->slot; ifunc++)
		*ifunc->slot = ifunc->resolve(a, b, c);
	return 0;
}

static resolver *result = resolve_all;

HIDDEN const struct {
	resolver **slot;
	word type;
#if RELOCS_HAVE_ADDENDS /* otherwise the resolver is read from the slot */
	resolver *resolve;
#endif
} crunch_ifunc_reloc = {
	&result,
	IRELATIVE,
#if RELOCS_HAVE_ADDENDS
	resolve_all,
#endif
};
