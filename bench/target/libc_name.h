/* Preprocessed, not compiled, to learn the target's libc. musl has no macro that names it. */
#include <stdio.h>

/* clang-format off */
#define DOTTED(major, minor) major.minor
#if defined __UCLIBC__
crunchbench_libc uClibc
#elif defined __GLIBC__
crunchbench_libc glibc DOTTED(__GLIBC__, __GLIBC_MINOR__)
#elif defined __DEFINED_size_t
crunchbench_libc musl
#endif
