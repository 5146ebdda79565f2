#include "link/input/flags.h"

#include <string.h>

enum takes { NOTHING, VALUE, OPTIONAL };

/* Each line lists names without their dashes. GNU ld takes long flags with one dash or two. */
static const struct flag_rule {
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
	{ FLAG_SORT_SECTION, VALUE, "sort-section" },
	{ FLAG_PLUGIN, VALUE, "plugin" },
	{ FLAG_FAT_LTO, NOTHING, "fat-lto-objects" },
	{ FLAG_LOADER, VALUE, "dynamic-linker" },
	{ FLAG_RUN_PATH, VALUE, "rpath" },
	{ FLAG_RUN_PATH_OR_FILE, VALUE, "R" },
	{ FLAG_FOR_LOADER, NOTHING, "disable-new-dtags" },
	{ FLAG_EXPORT, VALUE, "dynamic-list export-dynamic-symbol soname h" },
	{ FLAG_EXPORT, NOTHING, "E export-dynamic" },
	{ FLAG_AS_NEEDED, NOTHING, "as-needed" },
	{ FLAG_NO_AS_NEEDED, NOTHING, "no-as-needed" },

	/* The rest are harmless, each for the reason above it. */
	/* The objects show the machine, and link.c looks for -nostdlib itself. */
	{ FLAG_HARMLESS, VALUE, "m o output" },
	{ FLAG_HARMLESS, NOTHING, "EL nostdlib" },
	/* Link-time optimisation runs in a lone link, which gets these. */
	{ FLAG_HARMLESS, VALUE, "plugin-opt" },
	{ FLAG_HARMLESS, OPTIONAL,
	  "fuse-ld flto fno-lto lto-O0 lto-O1 lto-O2 lto-O3 thinlto-jobs thinlto-cache-dir" },
	/* These narrow or speed up what an executable exports, and ours exports nothing. */
	{ FLAG_HARMLESS, VALUE, "hash-style version-script exclude-libs" },
	{ FLAG_HARMLESS, NOTHING,
	  "no-export-dynamic Bsymbolic Bsymbolic-functions enable-new-dtags no-undefined-version "
	  "undefined-version" },
	/* These decide only whether a link fails, and we refuse any undefined symbol. */
	{ FLAG_HARMLESS, VALUE, "rpath-link" },
	{ FLAG_HARMLESS, NOTHING,
	  "allow-shlib-undefined no-allow-shlib-undefined no-undefined copy-dt-needed-entries "
	  "no-copy-dt-needed-entries no-add-needed" },
	/* With -static, a driver makes a program with a fixed address and no loader anyway. */
	{ FLAG_HARMLESS, NOTHING, "no-dynamic-linker pie no-pie" },
	/* These change addresses that no program may count on, or only size and speed. */
	{ FLAG_HARMLESS, VALUE, "O icf" },
	{ FLAG_HARMLESS, OPTIONAL, "sort-common threads build-id compress-debug-sections" },
	{ FLAG_HARMLESS, NOTHING,
	  "relax no-relax no-keep-memory reduce-memory-overheads no-eh-frame-hdr no-rosegment" },
	/* Symbol tables, maps and messages are no part of the running program. */
	{ FLAG_HARMLESS, VALUE, "Map y trace-symbol dependency-file" },
	{ FLAG_HARMLESS, OPTIONAL, "color-diagnostics demangle verbose" },
	{ FLAG_HARMLESS, NOTHING,
	  "s strip-all S strip-debug x discard-all X discard-locals g gdb-index M print-map cref t "
	  "trace stats print-gc-sections print-memory-usage warn-common warn-once fatal-warnings "
	  "no-fatal-warnings no-demangle warn-execstack no-warn-execstack warn-rwx-segments "
	  "no-warn-rwx-segments no-warn-mismatch no-warn-search-mismatch" },
};

static const struct flag_rule keywords[] = {
	{ FLAG_STACK_SIZE, VALUE, "stack-size" },
	{ FLAG_EXEC_STACK, NOTHING, "execstack" },
	{ FLAG_NO_EXEC_STACK, NOTHING, "noexecstack" },
	{ FLAG_MULDEFS, NOTHING, "muldefs" },
	{ FLAG_NO_RELRO, NOTHING, "norelro" },
	{ FLAG_RELRO, NOTHING, "relro" },
	{ FLAG_PAGE_SIZE, VALUE, "max-page-size common-page-size" },
	{ FLAG_START_STOP_GC, NOTHING, "start-stop-gc" },
	{ FLAG_NO_START_STOP_GC, NOTHING, "nostart-stop-gc" },
	{ FLAG_FOR_LOADER, NOTHING, "now" },
	/* Defaults, checks, and what a loader ignores in an executable or only makes it quicker. */
	{ FLAG_HARMLESS, NOTHING,
	  "lazy defs text notext origin nodelete nodlopen combreloc nocombreloc "
	  "separate-code noseparate-code pack-relative-relocs nopack-relative-relocs" },
};

static const struct flag_rule *find_rule(const struct flag_rule *table, size_t count,
                                         const char *name, size_t length)
{
	for (const struct flag_rule *rule = table; rule < table + count; rule++) {
		for (const char *at = rule->names; *at;) {
			size_t size = strcspn(at, " ");

			if (size == length && memcmp(at, name, length) == 0)
				return rule;
			at += size + (at[size] == ' ');
		}
	}
	return nullptr;
}

static struct flag read_keyword(struct region *region, const char *keyword)
{
	size_t length = strcspn(keyword, "=");
	const struct flag_rule *rule = find_rule(keywords, COUNT_OF(keywords), keyword, length);

	if (!rule || (rule->takes == VALUE) != (keyword[length] == '='))
		return (struct flag){ FLAG_UNKNOWN, region_printf(region, "-z %s", keyword) };
	return (struct flag){ rule->kind, rule->takes == VALUE
		                                  ? keyword + length + 1
		                                  : region_printf(region, "-z%s", keyword) };
}

struct flag flag_next(struct region *region, const struct words *args, size_t *index)
{
	const char *word = args->items[(*index)++];

	if (word[0] != '-' || !word[1])
		return (struct flag){ FLAG_INPUT, word };
	bool two_dashes = word[1] == '-';
	const char *name = word + 1 + two_dashes;
	if (name[0] == 'z' && !two_dashes && (name[1] || *index < args->count))
		return read_keyword(region, name[1] ? name + 1 : args->items[(*index)++]);

	size_t length = strcspn(name, "=");
	const char *value = name[length] ? name + length + 1 : nullptr;
	/* -lNAME is always a library, and -L=DIR keeps its equals sign. */
	bool joined = !two_dashes && (name[0] == 'l' || name[0] == 'L') && name[1];
	const struct flag_rule *rule =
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
	return (struct flag){ rule->kind, rule->takes == NOTHING || rule->kind == FLAG_HARMLESS
		                                  ? word
		                                  : value };
}
