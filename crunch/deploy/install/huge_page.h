/*
 * If the page cache holds 2 MiB of a file as one folio, the kernel maps them into each process with
 * one entry of a page directory. An exec then takes one fault for all that code, builds no page
 * table for it, and has nearly nothing to tear down. The folio lasts until it is evicted.
 */
#pragma once

#include "elf/executable.h"

/* Whether any of its code or constants fill a whole, aligned huge page. */
bool huge_page_fits(const struct executable *executable);
/* Asks the kernel to put those in huge pages. Returns whether it now maps any of them that way. */
bool huge_page_make(struct region *region, const char *path);
