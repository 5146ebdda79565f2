#include "build/driver/arguments.h"

#include "base/file.h"

#include <assert.h>
#include <errno.h>
#include <string.h>

enum { MAX_RESPONSE_FILES = 2000, MAX_RESPONSE_SIZE = 64 << 20 };

enum form : uint8_t {
	EXACT,    /* -c */
	JOINED,   /* -std=c11 */
	SEPARATE, /* -Xlinker WORD; a long flag may also be --sysroot=DIR */
	EITHER,   /* -Idir and -I dir */
};

/*
 * A word belongs to the longest name that fits it. "--long>-s" makes the first another spelling of
 * the second. The table has every flag that takes the next word, and what decides the other kinds.
 */
static const struct option_rule {
	enum argument_kind kind;
	enum form form;
	enum argument_path path;
	const char *names;
} rules[] = {
	{ ARGUMENT_OUTPUT, EITHER, PATH_NONE, "-o" },
	{ ARGUMENT_OUTPUT, SEPARATE, PATH_NONE, "--output>-o" },
	{ ARGUMENT_LANGUAGE, EITHER, PATH_NONE, "-x" },
	{ ARGUMENT_LANGUAGE, SEPARATE, PATH_NONE, "--language>-x" },
	{ ARGUMENT_STOP, EXACT, PATH_NONE, "-c --compile>-c" },
	{ ARGUMENT_QUERY, EXACT, PATH_NONE,
	  "-E -S -M -MM --preprocess --assemble --dependencies --user-dependencies -fsyntax-only "
	  "-### --version -dumpmachine -dumpversion -dumpfullversion -dumpspecs -cc1 -cc1as "
	  "-Wl,--version -Wl,--help" },
	{ ARGUMENT_QUERY, JOINED, PATH_NONE, "-print- --print- --help" },
	{ ARGUMENT_RESPONSE, JOINED, PATH_FILE, "@" },

	{ ARGUMENT_TOOLCHAIN, EITHER, PATH_SEARCHED, "-B" },
	{ ARGUMENT_TOOLCHAIN, SEPARATE, PATH_SEARCHED, "--prefix>-B" },
	{ ARGUMENT_TOOLCHAIN, SEPARATE, PATH_FILE,
	  "--sysroot -specs --specs --config -resource-dir -gcc-toolchain" },
	{ ARGUMENT_TOOLCHAIN, JOINED, PATH_FILE, "-specs= --gcc-toolchain= --gcc-install-dir=" },
	{ ARGUMENT_TOOLCHAIN, SEPARATE, PATH_NONE, "-target -wrapper -ccc-gcc-name" },
	{ ARGUMENT_TOOLCHAIN, JOINED, PATH_NONE,
	  "--target= --gcc-triple= -fuse-ld= --ld-path= -mabi= -mfloat-abi=" },
	{ ARGUMENT_TOOLCHAIN, EXACT, PATH_NONE,
	  "-m32 -m64 -mx32 -mhard-float -msoft-float -mbig-endian -mlittle-endian -mglibc -mmusl "
	  "-muclibc --no-default-config --no-sysroot-suffix" },
	{ ARGUMENT_PROCESSOR, JOINED, PATH_NONE, "-m" },

	{ ARGUMENT_COMPILE, EITHER, PATH_SEARCHED, "-I -iquote -isystem -idirafter" },
	{ ARGUMENT_COMPILE, SEPARATE, PATH_SEARCHED,
	  "--include-directory>-I --include-directory-after>-idirafter --embed-dir -isystem-after "
	  "-cxx-isystem -stdlib++-isystem" },
	{ ARGUMENT_COMPILE, EITHER, PATH_FILE, "-include -imacros -isysroot" },
	{ ARGUMENT_COMPILE, SEPARATE, PATH_FILE,
	  "--include>-include --imacros>-imacros -include-pch -ivfsoverlay" },
	{ ARGUMENT_COMPILE, EITHER, PATH_NONE,
	  "-D -U -A -F -iprefix -iwithprefix -iwithprefixbefore -iwithsysroot -imultilib "
	  "-imultiarch" },
	{ ARGUMENT_COMPILE, SEPARATE, PATH_NONE,
	  "--define-macro>-D --undefine-macro>-U --assert --include-prefix --include-with-prefix "
	  "--include-with-prefix-before --include-with-prefix-after --std -Xpreprocessor -Xclang "
	  "-aux-info -serialize-diagnostics --serialize-diagnostics -fdebug-compilation-dir" },
	{ ARGUMENT_COMPILE, JOINED, PATH_NONE,
	  "-W -std= -ffile-prefix-map= -fdebug-prefix-map= -fmacro-prefix-map=" },
	{ ARGUMENT_COMPILE, EXACT, PATH_NONE,
	  "-undef -ansi -pedantic -pedantic-errors -nostdinc -nostdinc++ -pipe -v" },
	{ ARGUMENT_DEPENDENCY, EITHER, PATH_NONE, "-MF -MT -MQ -MJ" },
	{ ARGUMENT_DEPENDENCY, JOINED, PATH_NONE, "-Wp,-M -Wp,-MD, -Wp,-MMD," },
	{ ARGUMENT_DEPENDENCY, EXACT, PATH_NONE,
	  "-MD -MMD -MP -MG -MV --write-dependencies>-MD --write-user-dependencies>-MMD" },

	{ ARGUMENT_FLAG, SEPARATE, PATH_NONE,
	  "--param -mllvm -Xassembler --for-assembler -dumpbase -dumpbase-ext -dumpdir --dumpbase "
	  "--dumpbase-ext --dumpdir --dump -mthread-model -meabi -G" },
	{ ARGUMENT_FLAG, JOINED, PATH_NONE, "-Wa, -unwindlib= -emit-" },

	{ ARGUMENT_LINK, EXACT, PATH_NONE,
	  "-s -rdynamic -nostartfiles -nodefaultlibs -nolibc -nostdlib -static-libgcc "
	  "-static-libstdc++ -shared-libgcc" },
	{ ARGUMENT_MODE, EXACT, PATH_NONE,
	  "-static --static>-static -static-pie --static-pie>-static-pie -pie --pie>-pie -no-pie "
	  "--no-pie>-no-pie -nopie>-no-pie -Wl,-pie>-pie" },
	{ ARGUMENT_PARTIAL, EXACT, PATH_NONE, "-shared --shared -r -Wl,-r -Wl,-shared" },
	{ ARGUMENT_FOLDER, EITHER, PATH_SEARCHED, "-L" },
	{ ARGUMENT_FOLDER, SEPARATE, PATH_SEARCHED, "--library-directory>-L" },
	{ ARGUMENT_LIBRARY, EITHER, PATH_NONE, "-l" },
	{ ARGUMENT_LINKER, JOINED, PATH_NONE, "-Wl," },
	{ ARGUMENT_LINKER, EITHER, PATH_NONE, "-u -z -T" },
	{ ARGUMENT_LINKER, SEPARATE, PATH_NONE,
	  "-Xlinker --for-linker>-Xlinker --force-link>-u -e --entry>-e -rpath -R -h -Tbss -Tdata "
	  "-Ttext" },
};

/* A name of the table. Those with the same character after the dash are chained. */
struct name {
	const struct option_rule *rule;
	char text[32], option[32];
	size_t length;
	const struct name *next;
};

/* A big link has 100,000 words, and the recorder starts for every compile: index the table once. */
static const struct name *names_like(const char *word)
{
	static struct name names[256];
	static const struct name *chains[UINT8_MAX + 1];
	static size_t count;

	for (const struct option_rule *rule = count ? nullptr : rules;
	     rule && rule < rules + COUNT_OF(rules); rule++) {
		for (const char *at = rule->names; *at; at += *at == ' ') {
			assert(count < COUNT_OF(names));
			struct name *name = &names[count++];
			size_t whole = strcspn(at, " "), length = strcspn(at, "> ");
			size_t skipped = length < whole ? length + 1 : 0;
			const struct name **chain = &chains[*at == '-' ? (uint8_t)at[1] : 0];

			assert(length < sizeof(name->text));
			*name = (struct name){ rule, .length = length, .next = *chain };
			memcpy(name->text, at, length);
			memcpy(name->option, at + skipped, whole - skipped);
			*chain = name;
			at += whole;
		}
	}
	return chains[*word == '-' ? (uint8_t)word[1] : 0];
}

static bool fits(const struct name *name, const char *word)
{
	const char *rest = text_after(word, name->text);
	enum form form = name->rule->form;

	return rest && (!*rest || form == JOINED || form == EITHER ||
	                (form == SEPARATE && word[1] == '-' && *rest == '='));
}

static bool is_source(const char *path)
{
	const char *dot = strrchr(path_base(path), '.');

	return dot && TEXT_IS(dot + 1, "c", "i", "cc", "cp", "cxx", "cpp", "CPP", "c++", "C", "ii",
	                      "s", "S", "sx", "m", "mm", "f", "f90", "F", "F90");
}

/* Reads the argument at *index, and moves the index past it. */
static struct argument next_argument(const struct words *words, size_t *index, const char *language)
{
	const char *word = words->items[(*index)++];
	struct argument argument = { .word = word, .option = word, .value = "" };
	const struct name *best = nullptr;

	for (const struct name *name = names_like(word); name; name = name->next)
		if (fits(name, word) && (!best || name->length > best->length))
			best = name;
	if (!best && (word[0] != '-' || !word[1])) {
		argument.kind = language || is_source(word) ? ARGUMENT_SOURCE : ARGUMENT_INPUT;
		argument.language = language;
	}
	if (!best)
		return argument;
	enum form form = best->rule->form;
	const char *rest = word + best->length;
	argument.kind = best->rule->kind;
	argument.path = best->rule->path;
	argument.option = best->option;
	argument.value = rest + (form == SEPARATE && *rest == '=');
	if (!*rest && (form == SEPARATE || form == EITHER) && *index < words->count)
		argument.value = argument.operand = words->items[(*index)++];
	return argument;
}

struct arguments arguments_parse(struct region *region, const struct words *words)
{
	struct arguments arguments = {};
	const char *language = nullptr;

	for (size_t i = 0; i < words->count;) {
		struct argument argument = next_argument(words, &i, language);

		if (argument.kind == ARGUMENT_LANGUAGE)
			language = strcmp(argument.value, "none") == 0 ? nullptr : argument.value;
		VEC_PUSH(region, &arguments, argument);
	}
	return arguments;
}

struct words arguments_select(struct region *region, const struct words *words, uint32_t kinds)
{
	struct words chosen = {};

	for (size_t i = 0; i < words->count;) {
		struct argument argument = next_argument(words, &i, nullptr);

		if (kinds & 1U << argument.kind)
			argument_add(region, &chosen, &argument);
	}
	return chosen;
}

struct words arguments_for_language(struct region *region, const struct words *flags, bool cxx)
{
	struct words kept = {};

	VEC_EACH (flag, flags)
		if (!text_after(*flag, "-std=") || (strstr(*flag, "++") != nullptr) == cxx)
			words_add(region, &kept, *flag);
	return kept;
}

void argument_add(struct region *region, struct words *words, const struct argument *argument)
{
	if (argument->language)
		WORDS_ADD(region, words, "-x", argument->language, argument->word, "-x", "none");
	else
		WORDS_ADD(region, words, argument->word, argument->operand);
}

void argument_add_for_linker(struct region *region, struct words *words,
                             const struct argument *argument)
{
	if (strcmp(argument->option, "-Wl,") == 0) {
		for (char *list = region_strdup(region, argument->value); list;) {
			const char *word = strsep(&list, ",");

			if (*word)
				words_add(region, words, word);
		}
	} else if (strcmp(argument->option, "-Xlinker") == 0) {
		words_add(region, words, argument->value);
	} else {
		WORDS_ADD(region, words, argument->option,
		          *argument->value ? argument->value : nullptr);
	}
}

struct expansion {
	struct region *region;
	const char *folder;
	struct words result, *read;
	unsigned files;
};

/* With for_linker, the words are from a file that the linker would read, not the driver. */
static const char *expand(struct expansion *expansion, const struct words *words, bool for_linker)
{
	struct region *region = expansion->region;
	const char *problem = nullptr;

	for (size_t i = 0; i < words->count && !problem; i++) {
		const char *word = words->items[i];
		const char *list = for_linker ? nullptr : text_after(word, "-Wl,");
		struct words inner = {};

		if (*word == '@') {
			const char *path = path_join(region, expansion->folder, word + 1);
			const char *text = file_read(region, path, MAX_RESPONSE_SIZE, nullptr);

			words_add(region, expansion->read, path);
			if (text && ++expansion->files > MAX_RESPONSE_FILES)
				errno = ELOOP;
			else if (text)
				inner = words_split(region, text);
			problem = !text || expansion->files > MAX_RESPONSE_FILES
			                  ? path
			                  : expand(expansion, &inner, for_linker);
		} else if (list && (*list == '@' || strstr(list, ",@"))) {
			argument_add_for_linker(
				region, &inner,
				&(struct argument){ .option = "-Wl,", .value = list });
			problem = expand(expansion, &inner, true);
		} else if (for_linker) {
			WORDS_ADD(region, &expansion->result, "-Xlinker", word);
		} else {
			words_add(region, &expansion->result, word);
		}
	}
	return problem;
}

const char *arguments_expand(struct region *region, const char *folder, struct words *words,
                             struct words *read)
{
	struct expansion expansion = { region, folder, .read = read };
	const char *problem = expand(&expansion, words, false);

	if (!problem)
		*words = expansion.result;
	return problem;
}
