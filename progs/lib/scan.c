#include "scan.h"

/* The compiler maps these to the machine's vector instructions, or to plain ones. */
typedef unsigned char lanes __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t halves __attribute__((vector_size(16)));

#define LOAD(address) (*(const lanes *)(address))
#define ANY(mask) (((halves)(mask))[0] | ((halves)(mask))[1])
#define IS_SPACE(c) (((c) == ' ') | (((c) >= '\t') & ((c) <= '\r')))

/* Lanes of 8 bits can count this many bytes before they must be added up. */
enum { STRETCH = 255 * sizeof(lanes) };

static size_t lanes_sum(const lanes *counts)
{
	size_t sum = 0;

	for (size_t i = 0; i < sizeof(lanes); i++)
		sum += ((const unsigned char *)counts)[i];
	return sum;
}

static size_t count_masked(const char *data, size_t size, unsigned char mask, unsigned char byte)
{
	size_t count = 0, at = 0;

	for (; size - at >= STRETCH; at += STRETCH) {
		lanes counts = { 0 };

		for (size_t i = 0; i < STRETCH; i += sizeof(lanes))
			counts -= (lanes)((LOAD(data + at + i) & mask) == byte);
		lanes total = counts;
		count += lanes_sum(&total);
	}
	for (; at < size; at++)
		count += (data[at] & mask) == byte;
	return count;
}

size_t scan_count(const char *data, size_t size, char byte)
{
	return count_masked(data, size, 0xff, byte);
}

size_t scan_characters(const char *data, size_t size)
{
	return size - count_masked(data, size, 0xc0, 0x80);
}

size_t scan_words(const char *data, size_t size, bool *inside)
{
	if (!size)
		return 0;
	size_t count = !*inside && !IS_SPACE(data[0]), at = 1;
	for (; size - at >= STRETCH; at += STRETCH) {
		lanes counts = { 0 };

		for (size_t i = at; i < at + STRETCH; i += sizeof(lanes))
			counts -= (lanes)(IS_SPACE(LOAD(data + i - 1)) & ~IS_SPACE(LOAD(data + i)));
		lanes total = counts;
		count += lanes_sum(&total);
	}
	for (; at < size; at++)
		count += IS_SPACE(data[at - 1]) && !IS_SPACE(data[at]);
	*inside = !IS_SPACE(data[size - 1]);
	return count;
}

size_t scan_equal(const char *a, const char *b, size_t size)
{
	size_t at = 0;

	for (; size - at >= sizeof(lanes); at += sizeof(lanes)) {
		lanes difference = LOAD(a + at) ^ LOAD(b + at);

		if (ANY(difference))
			break;
	}
	while (at < size && a[at] == b[at])
		at++;
	return at;
}

static bool starts_with(const char *data, const char *word, size_t length, bool fold)
{
	for (size_t i = 0; i < length; i++) {
		int difference = data[i] ^ word[i];

		if (difference && !(fold && difference == 0x20 && (word[i] | 0x20u) - 'a' < 26))
			return false;
	}
	return true;
}

/* Only places where the word's first and last bytes both fit are compared in full. */
const char *scan_find(const char *data, size_t size, const char *word, size_t length, bool fold)
{
	if (!length || length > size)
		return length ? NULL : data;
	const char *end = data + size - length + 1;
	unsigned char blur = fold ? 0x20 : 0, first = word[0] | blur,
		      last = word[length - 1] | blur;
	size_t effort = 0;

	while (data < end) {
		for (; end - data > (long)sizeof(lanes); data += sizeof(lanes)) {
			lanes fits = (lanes)(((LOAD(data) | blur) == first) &
			                     ((LOAD(data + length - 1) | blur) == last));
			if (ANY(fits))
				break;
		}
		for (size_t i = 0; i < sizeof(lanes) && data < end; i++, data++) {
			if (((unsigned char)*data | blur) != first)
				continue;
			if (starts_with(data, word, length, fold))
				return data;
			effort += length;
		}
		/* Repetitive text would make this quadratic; libc's search is linear. */
		if (!fold && effort / 16 > size)
			return memmem(data, end - data + length - 1, word, length);
	}
	return NULL;
}

bool locale_is_utf8(void)
{
	static const char names[][9] = { "LC_ALL", "LC_CTYPE", "LANG" };

	for (size_t i = 0; i < COUNT(names); i++) {
		const char *value = getenv(names[i]);

		if (value && *value)
			return scan_find(value, strlen(value), ".utf", 4, true);
	}
	return false;
}
