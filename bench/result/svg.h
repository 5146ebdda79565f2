/* The report's pictures, each a whole svg element. */
#pragma once

#include "result/result.h"

/* Text made safe for an element or a quoted attribute, in HTML and in XML. */
const char *markup_escape(struct region *region, const char *text);

/* The distributions of a section's series: those of one name, or with null all of them. */
void svg_distributions(struct region *region, const json_t *section, const char *name,
                       FILE *stream);
void svg_page_maps(struct region *region, const json_t *section, FILE *stream);
/* A stacked bar for each row of a table, of the columns that are parts. Nothing if none is. */
void svg_bars(struct region *region, const json_t *table, FILE *stream);
