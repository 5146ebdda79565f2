#include "build/toolchain/toolchain.h"

#include "base/file.h"
#include "base/process.h"
#include "build/driver/arguments.h"
#include "build/driver/question.h"
#include "build/toolchain/probe.h"

#include <string.h>
#include <sys/utsname.h>

struct words toolchain_crunch_flags(struct region *region, const char *folder, bool unwinding)
{
	struct words flags = {};

	WORDS_ADD(region, &flags, "-Os", "-ffunction-sections", "-fdata-sections", "-fno-pie");
	if (!unwinding)
		WORDS_ADD(region, &flags, "-fno-asynchronous-unwind-tables", "-fno-unwind-tables");
	if (folder)
		words_add(region, &flags, region_printf(region, "-ffile-prefix-map=%s=.", folder));
	return flags;
}

/* "arm-linux-gcc-12" gives "arm-linux-g++-12". Null if the word names no known driver. */
static const char *twin_of(struct region *region, const char *word)
{
	static const char *const twins[][2] = {
		{ "++", "++" }, { "clang", "clang++" }, { "gcc", "g++" }, { "cc", "c++" }
	};
	const char *base = path_base(word);

	if (*word == '-' || TEXT_IS(base, "distcc", "icecc"))
		return nullptr;
	for (size_t i = 0; i < COUNT_OF(twins); i++) {
		for (const char *at = base; (at = strstr(at, twins[i][0])); at++) {
			const char *rest = at + strlen(twins[i][0]);

			if (!*rest || *rest == '-')
				return region_printf(region, "%.*s%s%s", (int)(at - word), word,
				                     twins[i][1], rest);
		}
	}
	return nullptr;
}

/* A twin is no use with libc musl, because its libstdc++ is for another libc. */
static struct words find_cxx(struct region *region, const struct words *cc, bool has_twin)
{
	struct words driver = {};
	const char *named = getenv("CXX");

	words_add_all(region, &driver, cc);
	VEC_EACH (word, &driver) {
		const char *twin = has_twin ? twin_of(region, *word) : nullptr;

		if (twin && process_find(region, twin)) {
			*word = twin;
			return driver;
		}
	}
	return words_split(region, named ? named : "");
}

const char *toolchain_processor(struct region *region, const struct toolchain *toolchain)
{
	return region_copy(region, toolchain->target, strcspn(toolchain->target, "-"));
}

static bool runs_here(const char *processor)
{
	struct utsname host;

	if (!*processor || uname(&host) != 0 || strcmp(host.machine, processor) == 0)
		return true;
	return text_after(processor, "arm") && text_after(host.machine, "arm");
}

/* GCC 14 and clang 15 made errors of what old C is full of, and GCC 15 moved to C23. */
static struct words flags_for_old_c(struct region *region, const struct facts *facts)
{
	struct words flags = {};

	if (probe_macro(region, facts, "__STDC_VERSION__") > 201710)
		words_add(region, &flags, "-std=gnu17");
	if (probe_macro(region, facts, "__clang_major__") >= 15)
		WORDS_ADD(region, &flags, "-Wno-error=implicit-function-declaration",
		          "-Wno-error=implicit-int", "-Wno-error=int-conversion",
		          "-Wno-error=incompatible-pointer-types", "-Wno-error=return-type");
	else if (probe_macro(region, facts, "__GNUC__") >= 14)
		words_add(region, &flags, "-fpermissive");
	return flags;
}

/* A wrapper such as musl-gcc sees only its libc's headers. */
static bool find_kernel_headers(struct probe *probe, const struct facts *facts,
                                struct toolchain *toolchain)
{
	struct region *region = probe->region;
	struct words roots = {};

	VEC_EACH (folder, &facts->headers)
		if (file_is_regular(path_join(region, *folder, "linux/version.h")))
			return true;
	WORDS_ADD(region, &roots, region_printf(region, "/usr/%s/include", toolchain->target),
	          region_printf(region, "/usr/include/%s", toolchain->target),
	          region_printf(region, "/usr/include/%s-linux-gnu",
	                        toolchain_processor(region, toolchain)),
	          "/usr/include");
	return (toolchain->headers = probe_lend_kernel_headers(probe, &roots));
}

static bool describe(struct probe *probe, struct toolchain *toolchain)
{
	struct region *region = probe->region;
	struct facts facts;

	if (!probe_facts(probe, &toolchain->cc, &facts))
		return false;
	const char *target = strstr(facts.commands, "Target: ");
	target = target ? target + strlen("Target: ") : "";
	toolchain->target = region_copy(region, target, strcspn(target, "\n"));
	bool has_musl = strstr(toolchain->target, "musl") ||
	                (facts.libc && strstr(path_base(facts.libc), "musl"));
	if (probe->config->musl && !has_musl) {
		toolchain->cxx = find_cxx(region, &toolchain->cc, false);
		if (!musl_adopt(probe, &facts, &toolchain->cc) ||
		    !probe_facts(probe, &toolchain->cc, &facts))
			return false;
	}
	/* Only a real compile shows which assembler it runs. */
	if (!probe->fresh && !PROBE_ASK(probe, &toolchain->cc, "-c", "-x", "c", "/dev/null", "-o",
	                                path_join(region, probe->folder, "empty.o")))
		return false;
	toolchain->clang = facts.clang;
	toolchain->libc = facts.libc;
	toolchain->old_c = flags_for_old_c(region, &facts);
	toolchain->is_cross = !runs_here(toolchain_processor(region, toolchain));
	toolchain->has_own_libc =
		toolchain->is_cross || !words_contain(&facts.headers, "/usr/include");
	return find_kernel_headers(probe, &facts, toolchain);
}

/* What decides the compiler's answers, besides what a trace shows. */
static struct words key_of(struct region *region, const struct config *config,
                           const struct words *cxx)
{
	static const char *const variables[] = {
		"CPATH",         "C_INCLUDE_PATH",   "CPLUS_INCLUDE_PATH",
		"COMPILER_PATH", "LIBRARY_PATH",     "GCC_EXEC_PREFIX",
		"REALGCC",       "SOURCE_DATE_EPOCH"
	};
	struct words key =
		arguments_select(region, &config->cflags, KIND(TOOLCHAIN) | KIND(PROCESSOR));

	WORDS_ADD(region, &key, CRUNCH_VERSION, config->musl ? "musl" : "",
	          words_quote(region, cxx));
	VEC_EACH (word, &config->cc)
		words_add(region, &key, *word);
	for (size_t i = 0; i < COUNT_OF(variables); i++)
		WORDS_ADD(region, &key, variables[i], getenv(variables[i]));
	return key;
}

const struct toolchain *toolchain_open(struct region *region, struct diag *diag,
                                       const struct config *config, const char *work)
{
	struct toolchain *toolchain = REGION_NEW(region, struct toolchain);
	struct probe probe = { region, diag, config,
		               .folder = path_join(region, work, "toolchain") };
	const char *stamp = path_join(region, probe.folder, "stamp");

	words_add_all(region, &toolchain->cc, &config->cc);
	if (!process_find(region, config->cc.items[0]))
		return !config->musl || toolchain_require(diag, config->cc_place, toolchain)
		               ? toolchain
		               : nullptr;
	toolchain->cxx = find_cxx(region, &config->cc, true);
	toolchain->stamp = stamp;
	struct words key = key_of(region, config, &toolchain->cxx);
	if ((probe.fresh = stamp_is_fresh(region, stamp, &key)))
		return describe(&probe, toolchain) ? toolchain : nullptr;
	stamp_add_command(region, &probe.stamp, &config->cc);
	stamp_add_command(region, &probe.stamp, &toolchain->cxx);
	return question_check_driver(region, diag, config->cc_place, &config->cc) &&
	                       file_remove_tree(diag, probe.folder) &&
	                       file_make_folders(region, diag, probe.folder) &&
	                       describe(&probe, toolchain) &&
	                       stamp_write(region, diag, &probe.stamp, stamp, &key)
	               ? toolchain
	               : nullptr;
}

bool toolchain_require(struct diag *diag, struct place place, const struct toolchain *toolchain)
{
	if (toolchain->stamp)
		return true;
	diag_error(diag, place, "cannot find the compiler '%s'", toolchain->cc.items[0]);
	diag_note(diag, "install it, or name another with a cc line or CC");
	return false;
}
