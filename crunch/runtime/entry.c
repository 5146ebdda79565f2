/*
 * The entry runs before libc. It chooses the program, gives the process what the kernel would have
 * given that program alone, and jumps to its _start.
 */
#include "entry.h"

enum { STATUS_FAILED = 126, PROT_ALL_GROWING_DOWN = 0x01000007, MAP_FIXED_NOREPLACE = 0x100000 };

/*
 * A program's own ELF headers. Only programs that need them have this variable, so the code finds
 * it through their records. glibc 2.36.0 looks at __ehdr_start, not at AT_PHDR, and is bound to it.
 */
HIDDEN struct headers {
	struct file_header file;
	struct program_header table[CRUNCH_MAX_HEADERS + 1];
} crunch_headers;

HIDDEN NORETURN void crunch_main(word *stack, word finish);
/* In dynamic.c, when the binary is dynamic. */
HIDDEN void crunch_rename(char *name) __attribute__((weak));

COLD void crunch_give_up(const char *what)
{
	WRITE(2, AT(char, crunch_index.own_name), ": cannot ", what, "\n");
	crunch_exit(STATUS_FAILED);
}

/*
 * A very large .bss is mapped only for its owner. The heap starts a random way after the part
 * that everyone has, so we map the gap and then move the break, which leaves the heap above it all.
 */
static COLD void map_more(word pages, word page_size)
{
	word base = (word)crunch_overlay;
	word from =
		(base + (word)crunch_index.mapped_pages * CRUNCH_PAGE + page_size - 1) & -page_size;
	word to = (base + pages * CRUNCH_PAGE + page_size - 1) & -page_size;
	word heap = (SYSCALL(SYS_BRK, 0) + page_size - 1) & -page_size;

	if (heap >= from && heap < to && (word)SYSCALL(SYS_BRK, to) == to)
		to = heap;
	if (from < to && (word)SYSCALL(SYS_MMAP, from, to - from, PROT_READ_WRITE,
	                               MAP_PRIVATE_ANONYMOUS | MAP_FIXED_NOREPLACE, -1) != from)
		crunch_give_up("map the program's data: out of memory");
}

/* libc learns of TLS, the stack and RELRO from the headers at AT_PHDR, so it gets its own. */
static void replace_headers(const struct crunch_needs *needs, const struct auxiliary *aux)
{
	const struct program_header *from = AT(struct program_header, *aux->at[AT_PHDR]);
	struct headers *headers = (void *)(crunch_overlay + needs->headers);
	struct program_header *to = headers->table;

	for (word left = *aux->at[AT_PHNUM]; left; left--, from++) {
		if (from->type == PT_TLS && !needs->tls_size)
			continue;
		for (word i = 0; i < sizeof(*to); i++)
			((char *)to)[i] = ((const char *)from)[i];
		if (to->type == PT_TLS) {
			to->address = to->physical = (word)crunch_overlay + needs->tls_template;
			to->file_size = needs->tls_template_size;
			to->size = needs->tls_size;
		} else if (to->type == PT_GNU_STACK) {
			to->size = needs->stack_size;
			to->flags |= needs->flags & CRUNCH_EXEC_STACK ? PF_X : 0;
		} else if (to->type == PT_LOAD && !(to->flags & PF_X) && needs->pages) {
			to->size = (word)crunch_overlay + (word)needs->pages * CRUNCH_PAGE -
			           to->address;
		}
		to++;
	}
	if (needs->flags & CRUNCH_RELRO) {
		to->type = PT_GNU_RELRO;
		to->flags = PF_R;
		to->address = to->physical = (word)crunch_overlay;
		to->size = crunch_index.relro_size;
		to++;
	}
	*aux->at[AT_PHDR] = (word)headers->table;
	*aux->at[AT_PHNUM] = headers->file.table_count = to - headers->table;
	headers->file.table_offset = sizeof(headers->file);
	headers->file.table_entry_size = sizeof(*to);
}

/* The linker script puts PT_TLS last, so a program with no TLS needs no copy to be rid of it. */
static void hide_tls(const struct auxiliary *aux)
{
	if (AT(struct program_header, *aux->at[AT_PHDR])[*aux->at[AT_PHNUM] - 1].type == PT_TLS)
		--*aux->at[AT_PHNUM];
}

static void meet_needs(const struct crunch_needs *needs, const struct auxiliary *aux)
{
	word page_size = *aux->at[AT_PAGESZ];

	if (needs->pages)
		map_more(needs->pages, page_size);
	if (needs->flags & CRUNCH_EXEC_STACK) {
		word top = aux->at[AT_EXECFN] ? *aux->at[AT_EXECFN] : (word)aux->end;

		if (SYSCALL(SYS_MPROTECT, top & -page_size, page_size, PROT_ALL_GROWING_DOWN) != 0)
			crunch_give_up("make the stack executable");
	}
	if (needs->flags & CRUNCH_HEADERS)
		replace_headers(needs, aux);
}

static void copy_runs(const struct crunch_run *run)
{
	typedef crunch_u32 __attribute__((aligned(1))) unaligned;

	while (run->mask) {
		const crunch_u32 *from = run->words;
		unaligned *to = (unaligned *)(crunch_overlay + run->offset);

		for (crunch_u32 mask = run->mask; mask; mask >>= 1, to++)
			if (mask & 1)
				*to = *from++;
		run = (const struct crunch_run *)from;
	}
}

static char *append(char *end, const char *text)
{
	while ((*end++ = *text++))
		;
	return end;
}

/*
 * Starts the program with a new argument vector, and copies of the vectors that follow it. A
 * program that sets its title counts on its arguments and its environment lying end to end, so if
 * we add any argument, all those strings are copied.
 */
static __attribute__((noinline)) NORETURN void restack(word *stack, const word *end, word first,
                                                       const struct crunch_name *name, word finish)
{
	/* The name stands in for argv[0] when there is none, and an alias brings its own. */
	word added = name->arg_count ? name->arg_count : stack[0] == 0;
	word dropped = first + (name->arg_count && stack[0]);
	const char *text = name->text + (name->arg_count ? text_length(name->text) + 1 : 0);
	const word *kept = stack + 1 + dropped, *strings_end = kept;
	word text_size = 0;

	for (word i = 0; i < added; i++)
		text_size += text_length(text + text_size) + 1;
	for (int vectors = added ? 2 : 0; vectors; vectors -= !*strings_end++)
		text_size += *strings_end ? text_length(AT(char, *strings_end)) + 1 : 0;
	word words = end - stack + added;
	word room = (word)__builtin_alloca(words * sizeof(word) + text_size + 16);
	word *fresh = (word *)((room + 15) & -(word)16), *to = fresh;
	char *copy = (char *)(fresh + words);

	*to++ = stack[0] - dropped + added;
	for (word i = 0; i < added; i++, text += text_length(text) + 1) {
		*to++ = (word)copy;
		copy = append(copy, text);
	}
	for (; kept < end; kept++) {
		_Bool is_copied = kept < strings_end && *kept;

		*to++ = is_copied ? (word)copy : *kept;
		if (is_copied)
			copy = append(copy, AT(char, *kept));
	}
	if (crunch_rename)
		crunch_rename((char *)fresh[1]);
	crunch_jump(fresh, AT(struct crunch_program, name->program)->entry, finish);
}

void crunch_main(word *stack, word finish)
{
	struct auxiliary aux;
	word *entry = stack + stack[0] + 2, first;

	for (int type = 0; type < AT_LIMIT; type++)
		aux.at[type] = 0;
	while (*entry++)
		;
	for (; entry[0] != AT_NULL; entry += 2)
		if (entry[0] < AT_LIMIT)
			aux.at[entry[0]] = &entry[1];
	aux.end = entry + 2;
	/* Linux always gives these. */
	if (!aux.at[AT_PHDR] || !aux.at[AT_PHNUM] || !aux.at[AT_PAGESZ] || !aux.at[AT_UID] ||
	    !aux.at[AT_EUID] || !aux.at[AT_GID] || !aux.at[AT_EGID] || !aux.at[AT_SECURE])
		crunch_give_up("start without an auxiliary vector");

	const struct crunch_name *name =
		crunch_dispatch(stack[0], (char **)stack + 1,
	                        aux.at[AT_EXECFN] ? AT(char, *aux.at[AT_EXECFN]) : 0, &first);
	const struct crunch_program *program = AT(struct crunch_program, name->program);
	const struct crunch_needs *needs = AT(struct crunch_needs, program->needs);

	/* The kernel says when an exec has raised privileges, unless root has given up its own. */
	if ((*aux.at[AT_SECURE] || *aux.at[AT_UID] != *aux.at[AT_EUID] ||
	     *aux.at[AT_GID] != *aux.at[AT_EGID] ||
	     (crunch_index.has_privileged && *aux.at[AT_UID] == 0)) &&
	    !(needs && needs->flags & CRUNCH_PRIVILEGED))
		crunch_drop_privileges(&aux);
	if (needs)
		meet_needs(needs, &aux);
	if (!(needs && needs->flags & CRUNCH_HEADERS))
		hide_tls(&aux);
	for (const crunch_u32 *list = program->lists; *list; list++)
		copy_runs(AT(struct crunch_run, *list));
	if (first || name->arg_count || !stack[0])
		restack(stack, aux.end, first, name, finish);
	crunch_jump(stack, program->entry, finish);
}
