/*
 * One process runs one program, so two variables may have the same address if no program uses
 * both. An overlay gives each the lowest address that is free in all its users.
 */
#pragma once

#include "link/share/share.h"

struct overlay *overlay_new(struct region *region, size_t programs, uint64_t base);
uint64_t overlay_place(struct overlay *overlay, const struct users *users, uint64_t size,
                       uint64_t align);
/* The same, but above all that these users have so far. */
uint64_t overlay_append(struct overlay *overlay, const struct users *users, uint64_t size,
                        uint64_t align);
/* Where the program's last variable ends. */
uint64_t overlay_top(const struct overlay *overlay, uint32_t program);
