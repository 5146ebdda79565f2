/* File modes as chmod takes them. */
#ifndef PROGS_MODE_H
#define PROGS_MODE_H

#include "prog.h"

/* The permissions that an octal or symbolic mode makes of `old`, which includes the file type. */
mode_t mode_apply(const char *text, mode_t old, mode_t mask);
/* The process's umask, left as it is. */
mode_t mode_mask(void);
/* What -m makes of `old`, after which the umask is 0; or without -m just `old`. */
mode_t mode_option(mode_t old);

#endif
