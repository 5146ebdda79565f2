#include "config/nearest.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST = 32 };

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Edits are insertions, deletions, changes and swaps of neighbours. Case is ignored. */
static size_t count_edits(const char *a, const char *b)
{
	size_t rows = strlen(a), columns = strlen(b), cost[LONGEST + 1][LONGEST + 1];

	if (rows > LONGEST || columns > LONGEST)
		return SIZE_MAX;
	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = i + j;
				continue;
			}
			bool differ = tolower((unsigned char)a[i - 1]) !=
			              tolower((unsigned char)b[j - 1]);
			cost[i][j] = least(cost[i - 1][j - 1] + differ,
			                   least(cost[i - 1][j], cost[i][j - 1]) + 1);
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	}
	return cost[rows][columns];
}

const char *nearest_word(const char *word, const struct words *choices)
{
	const char *nearest = nullptr;
	size_t fewest = strlen(word) / 2 + 1;

	VEC_EACH (choice, choices) {
		size_t edits = count_edits(word, *choice);

		if (edits < fewest) {
			fewest = edits;
			nearest = *choice;
		}
	}
	return nearest;
}
