#include "link/input/script.h"

#include <string.h>

#define SEPARATORS " \t\r\n\f\v,;"

/* The next word or parenthesis, or null at the end. */
static const char *next_token(struct region *region, const char **text)
{
	const char *at = *text;

	for (;;) {
		at += strspn(at, SEPARATORS);
		const char *end = text_after(at, "/*") ? strstr(at + 2, "*/") : nullptr;
		if (!end)
			break;
		at = end + 2;
	}
	if (!*at)
		return nullptr;
	bool quoted = *at == '"';
	at += quoted;
	size_t length = strcspn(at, quoted ? "\"" : SEPARATORS "()");
	length += length == 0 && !quoted;
	*text = at + length + (quoted && at[length]);
	return region_copy(region, at, length);
}

/* Reads "(WORD...)", in which AS_NEEDED(...) may nest, and adds each word after the prefix. */
static bool read_list(struct region *region, const char **text, const char *prefix,
                      struct words *args)
{
	const char *token = next_token(region, text);

	if (!token || strcmp(token, "(") != 0)
		return false;
	for (size_t depth = 1; depth;) {
		token = next_token(region, text);
		if (!token)
			return false;
		if (TEXT_IS(token, "(", ")"))
			depth += *token == '(' ? 1 : -1;
		if (prefix && *token == '(' && !token[1])
			WORDS_ADD(region, args, "--push-state", "--as-needed");
		else if (TEXT_IS(token, "(", ")"))
			WORDS_ADD(region, args, prefix && depth ? "--pop-state" : nullptr);
		else if (prefix && strcmp(token, "AS_NEEDED") != 0)
			words_add(region, args, region_printf(region, "%s%s", prefix, token));
	}
	return true;
}

bool script_parse(struct region *region, struct diag *diag, const char *path, const char *text,
                  struct words *args)
{
	for (const char *command; (command = next_token(region, &text));) {
		bool group = strcmp(command, "GROUP") == 0;
		const char *prefix = group || strcmp(command, "INPUT") == 0 ? ""
		                     : strcmp(command, "EXTERN") == 0       ? "--undefined="
		                     : strcmp(command, "SEARCH_DIR") == 0   ? "-L"
		                                                            : nullptr;

		if (!prefix && !TEXT_IS(command, "OUTPUT_FORMAT", "OUTPUT_ARCH", "TARGET")) {
			diag_error(diag, IN_FILE(path),
			           "it is not an object, an archive or a library's linker script");
			diag_note(
				diag,
				"such a script may hold only INPUT, GROUP, EXTERN and SEARCH_DIR");
			return false;
		}
		if (group)
			words_add(region, args, "--start-group");
		if (!read_list(region, &text, prefix, args))
			return diag_error(diag, IN_FILE(path), "%s needs a list in parentheses",
			                  command);
		if (group)
			words_add(region, args, "--end-group");
	}
	return true;
}
