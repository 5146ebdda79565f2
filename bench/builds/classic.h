/*
 * The BSD method, kept only as a baseline: "ld -r" each program with its own libraries, hide all of
 * its symbols but main, and link everything with one libc in the linker's default layout.
 */
#pragma once

#include "builds/build.h"

/* The binary's path, or null with the reason in problem: the method fails on some programs. */
[[nodiscard]] const char *classic_make(const struct maker *maker, const struct build *build,
                                       const char *folder, bool with_symbols, const char **problem);
