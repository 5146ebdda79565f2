#include "load/flags.h"

#include <string.h>

enum takes { NOTHING, VALUE, OPTIONAL };

/* Each line lists names without their dashes. GNU ld takes long flags with one dash or two. */
static const struct rule {
	enum flag_kind kind;
	enum takes takes;
	const char *names;
} rules[] = {
	{ FLAG_LIBRARY, VALUE, "l library" },
	{ FLAG_FOLDER, VALUE, "L library-path" },
	{ FLAG_SYSROOT, VALUE, "sysroot" },
	{ FLAG_START_GROUP, NOTHING, "( start-group" },
	{ FLAG_END_GROUP, NOTHING, ") end-group" },
	{ FLAG_WHOLE, NOTHING, "whole-archive" },
	{ FLAG_NO_WHOLE, NOTHING, "no-whole-archive" },
	{ FLAG_PUSH, NOTHING, "push-state" },
	{ FLAG_POP, NOTHING, "pop-state" },
	{ FLAG_STATIC, NOTHING, "static Bstatic dn non_shared" },
	{ FLAG_DYNAMIC, NOTHING, "Bdynamic dy call_shared" },
	{ FLAG_WRAP, VALUE, "wrap" },
	{ FLAG_DEFSYM, VALUE, "defsym" },
	{ FLAG_UNDEFINED, VALUE, "u undefined" },
	{ FLAG_REQUIRE, VALUE, "require-defined" },
	{ FLAG_ENTRY, VALUE, "e entry" },
	{ FLAG_GC, NOTHING, "gc-sections" },
	{ FLAG_NO_GC, NOTHING, "no-gc-sections" },
	{ FLAG_MULDEFS, NOTHING, "allow-multiple-definition" },
	{ FLAG_FRAME_HEADER, NOTHING, "eh-frame-hdr" },
	{ FLAG_FINAL, NOTHING,
	  "fix-cortex-a53-843419 fix-cortex-a53-835769 fix-cortex-a8 fix-v4bx" },
	/* The choice of target, which the objects show too, and the LTO plug-in. */
	{ FLAG_HARMLESS, VALUE, "m plugin plugin-opt o output" },
	{ FLAG_HARMLESS, NOTHING, "EL nostdlib" },
	{ FLAG_HARMLESS, OPTIONAL,
	  "fuse-ld flto fno-lto lto-O0 lto-O1 lto-O2 lto-O3 thinlto-jobs thinlto-cache-dir" },
	/* Dynamic linking. */
	{ FLAG_HARMLESS, VALUE,
	  "dynamic-linker hash-style rpath rpath-link R soname h version-script dynamic-list "
	  "exclude-libs export-dynamic-symbol" },
	{ FLAG_HARMLESS, NOTHING,
	  "as-needed no-as-needed E export-dynamic no-export-dynamic Bsymbolic Bsymbolic-functions "
	  "enable-new-dtags disable-new-dtags no-dynamic-linker allow-shlib-undefined "
	  "no-allow-shlib-undefined no-undefined no-undefined-version undefined-version "
	  "copy-dt-needed-entries no-copy-dt-needed-entries no-add-needed pie no-pie" },
	/* Addresses, size and speed. */
	{ FLAG_HARMLESS, VALUE, "O icf sort-section" },
	{ FLAG_HARMLESS, OPTIONAL, "sort-common threads build-id compress-debug-sections" },
	{ FLAG_HARMLESS, NOTHING,
	  "relax no-relax no-keep-memory reduce-memory-overheads no-eh-frame-hdr no-rosegment" },
	/* Symbol tables, maps and messages. */
	{ FLAG_HARMLESS, VALUE, "Map y trace-symbol dependency-file" },
	{ FLAG_HARMLESS, OPTIONAL, "color-diagnostics demangle verbose" },
	{ FLAG_HARMLESS, NOTHING,
	  "s strip-all S strip-debug x discard-all X discard-locals g gdb-index M print-map cref t "
	  "trace stats print-gc-sections print-memory-usage warn-common warn-once fatal-warnings "
	  "no-fatal-warnings no-demangle warn-execstack no-warn-execstack warn-rwx-segments "
	  "no-warn-rwx-segments no-warn-mismatch no-warn-search-mismatch" },
};

static const struct rule keywords[] = {
	{ FLAG_STACK_SIZE, VALUE, "stack-size" },
	{ FLAG_EXEC_STACK, NOTHING, "execstack" },
	{ FLAG_NO_EXEC_STACK, NOTHING, "noexecstack" },
	{ FLAG_MULDEFS, NOTHING, "muldefs" },
	{ FLAG_NO_RELRO, NOTHING, "norelro" },
	{ FLAG_HARMLESS, VALUE, "max-page-size common-page-size" },
	{ FLAG_HARMLESS, NOTHING,
	  "relro now lazy defs text notext origin nodelete nodlopen combreloc nocombreloc "
	  "separate-code noseparate-code pack-relative-relocs nopack-relative-relocs start-stop-gc "
	  "nostart-stop-gc" },
};

static const struct rule *find_rule(const struct rule *table, size_t count, const char *name,
                                    size_t length)
{
	for (const struct rule *rule = table; rule < table + count; rule++) {
		for (const char *at = rule->names; *at;) {
			size_t size = strcspn(at, " ");

			if (size == length && memcmp(at, name, length) == 0)
				return rule;
			at += size + (at[size] == ' ');
		}
	}
	return nullptr;
}

static struct flag read_keyword(struct arena *arena, const char *keyword)
{
	size_t length = strcspn(keyword, "=");
	const struct rule *rule = find_rule(keywords, COUNT_OF(keywords), keyword, length);

	if (!rule || (rule->takes == VALUE) != (keyword[length] == '='))
		return (struct flag){ FLAG_UNKNOWN, arena_printf(arena, "-z %s", keyword) };
	return (struct flag){ rule->kind, keyword + length + (rule->takes == VALUE) };
}

struct flag flag_next(struct arena *arena, const struct words *args, size_t *index)
{
	const char *word = args->items[(*index)++];

	if (word[0] != '-' || !word[1])
		return (struct flag){ FLAG_INPUT, word };
	bool two_dashes = word[1] == '-';
	const char *name = word + 1 + two_dashes;
	if (name[0] == 'z' && !two_dashes && (name[1] || *index < args->count))
		return read_keyword(arena, name[1] ? name + 1 : args->items[(*index)++]);

	size_t length = strcspn(name, "=");
	const char *value = name[length] ? name + length + 1 : nullptr;
	/* -lNAME is always a library, and -L=DIR keeps its equals sign. */
	bool joined = !two_dashes && (name[0] == 'l' || name[0] == 'L') && name[1];
	const struct rule *rule =
		joined ? nullptr : find_rule(rules, COUNT_OF(rules), name, length);
	/* -uNAME and the like, unless it is a long flag that we do not know. */
	if (!rule &&
	    (joined || (!two_dashes && strchr("mOuRy", name[0]) && !strpbrk(name, "-=")))) {
		rule = find_rule(rules, COUNT_OF(rules), name, 1);
		value = name + 1;
	}
	if (rule && rule->takes == VALUE && !value && *index < args->count)
		value = args->items[(*index)++];
	if (!rule || (rule->takes == VALUE && !value) || (rule->takes == NOTHING && value))
		return (struct flag){ FLAG_UNKNOWN, word };
	return (struct flag){ rule->kind, rule->kind <= FLAG_FINAL ? word : value };
}
