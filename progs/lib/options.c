#include "prog.h"

unsigned option[128];
char *option_value[128];
void (*option_hook)(int letter, char *value);
bool options_ended;

static const char *usage_text;
static unsigned options_seen;

void usage(void)
{
	dprintf(STDERR_FILENO, "usage: %s %s\n", program_invocation_short_name, usage_text);
	exit(failure_status);
}

/* Finds the entry of `letters` for a letter or, if that is 0, for a long name. */
static const char *find_entry(const char *letters, int letter, const char *name)
{
	while (*letters) {
		const char *entry = letters++;

		letters += strspn(letters, ":");
		if (letter == *entry)
			return entry;
		while (*letters == '(') {
			const char *start = letters + 1;
			size_t size = strcspn(start, ")");

			letters = start + size + 1;
			if (!letter && !strncmp(start, name, size) &&
			    (!name[size] || (name[size] == '=' && entry[1] == ':')))
				return entry;
		}
	}
	return NULL;
}

/* Notes one option, and returns how many further words it took. */
static int record(const char *entry, char *attached, char **word)
{
	unsigned char letter = *entry;
	bool separate = entry[1] == ':' && entry[2] != ':' && !attached;
	char *value = separate ? word[1] : attached;

	if (separate && !value) {
		notice("option '%s' needs an argument", *word);
		usage();
	}
	option[letter] = ++options_seen;
	option_value[letter] = value;
	if (option_hook)
		option_hook(letter, value);
	return separate;
}

static int read_long(char **word, const char *letters)
{
	const char *entry = find_entry(letters, 0, *word + 2);
	char *equals = strchr(*word, '=');

	if (entry)
		return record(entry, equals ? equals + 1 : NULL, word);
	if (!strcmp(*word, "--help")) {
		out_format("usage: %s %s\n", program_invocation_short_name, usage_text);
		exit(finish());
	}
	notice("unsupported option '%s'", *word);
	usage();
}

static int read_short(char **word, const char *letters)
{
	for (char *at = *word + 1; *at; at++) {
		const char *entry = is_digit(*at) ? find_entry(letters, '#', NULL) : NULL;

		if (entry) {
			record(entry, at, word);
			at += strspn(at, "0123456789") - 1;
			continue;
		}
		entry = is_letter(*at) || is_digit(*at) ? find_entry(letters, *at, NULL) : NULL;
		if (!entry) {
			notice("unsupported option '-%c'", *at);
			usage();
		}
		if (entry[1] == ':')
			return record(entry, at[1] ? at + 1 : NULL, word);
		record(entry, NULL, word);
	}
	return 0;
}

char **options_parse(char **argv, const char *letters, const char *synopsis)
{
	bool in_order = *letters == '+';
	char **operands = argv + (*argv != NULL), **next = operands;

	usage_text = synopsis;
	letters += in_order;
	for (char **word = operands; *word; word++) {
		if (options_ended || (*word)[0] != '-' || !(*word)[1]) {
			*next++ = *word;
			options_ended |= in_order;
		} else if ((*word)[1] != '-') {
			word += read_short(word, letters);
		} else if ((*word)[2]) {
			word += read_long(word, letters);
		} else {
			options_ended = true;
		}
	}
	*next = NULL;
	return operands;
}

int option_choice(const char *value, const char *choices)
{
	int index = list_index(choices, value);

	if (index < 0)
		die("'%s' is not one of %s", value, choices);
	return index;
}

int option_last(const char *letters)
{
	int last = 0;

	for (; *letters; letters++)
		if (option[(int)*letters] > option[last])
			last = (unsigned char)*letters;
	return last;
}

int operands_expect(char **operands, int least, int most)
{
	int count = 0;

	while (operands[count])
		count++;
	if (count < least)
		notice("missing operand");
	else if (count > most)
		notice("extra operand '%s'", operands[most]);
	else
		return count;
	usage();
}

char **operands_or(char **operands, char *fallback)
{
	static char *only[2];

	if (*operands)
		return operands;
	only[0] = fallback;
	return only;
}
