/* Page maps: reading one from a result, and printing them in text. */
#include "result/print.h"

#include <math.h>
#include <string.h>

enum { MAX_PAGES = 1 << 20, WINDOWS_PER_LINE = 4 };

const char *page_states(struct region *region, const json_t *map, size_t *count)
{
	static const char *const lists[] = { "read", "written" };

	*count = fmax(0, fmin(value_number(map, "pages"), MAX_PAGES));
	char *states = region_alloc(region, *count + 1, 1);
	for (size_t i = 0; i < COUNT_OF(lists); i++)
		VALUE_EACH (page, map, lists[i])
			if ((size_t)json_integer_value(page) < *count)
				states[json_integer_value(page)] = lists[i][0];
	return states;
}

size_t pages_in_window(const json_t *section)
{
	return fmax(1, WINDOW_BYTES / fmax(1024, value_number(section, "page_size")));
}

void print_page_maps(struct region *region, const json_t *section, FILE *stream)
{
	size_t window = pages_in_window(section);

	fputs("Each touched 64 KiB window by number: r is a page read, w a page written.\n",
	      stream);
	VALUE_EACH (map, section, "maps") {
		size_t count, shown = 0;
		const char *states = page_states(region, map, &count);

		fprintf(stream, "%s: %s, of %zu windows", value_text(map, "build"),
		        value_text(map, "name"), (count + window - 1) / window);
		for (size_t first = 0; first < count; first += window) {
			size_t length = count - first < window ? count - first : window;

			if (!memchr(states + first, 'r', length) &&
			    !memchr(states + first, 'w', length))
				continue;
			fprintf(stream, "%s%4zu ", shown++ % WINDOWS_PER_LINE ? "" : "\n",
			        first / window);
			for (size_t page = first; page < first + window; page++)
				fputc(page >= count  ? ' '
				      : states[page] ? states[page]
				                     : '.',
				      stream);
		}
		fputc('\n', stream);
	}
}
