/*
 * Users and groups, straight from /etc/passwd and /etc/group. libc's functions would ask a daemon
 * or load shared libraries, neither of which a damaged system can be relied on for.
 */
#ifndef PROGS_ACCOUNT_H
#define PROGS_ACCOUNT_H

#include "prog.h"

enum account_kind { USER, GROUP };

struct account {
	const char *name; /* NULL after the last account. */
	unsigned id;
	const char *detail; /* A user's group number, or a group's members with commas between. */
};

/* Every account in the file's order; none if it cannot be read. */
const struct account *account_list(enum account_kind kind);
/* Finds by name or, if that is NULL, by number. NULL if there is none. */
const struct account *account_find(enum account_kind kind, const char *name, unsigned id);
/* The name, or else the number as text. */
const char *account_name(enum account_kind kind, unsigned id, char room[NUMBER_ROOM]);
/* The number for a name or a number. Dies if it is neither. */
unsigned account_id(enum account_kind kind, const char *text);

#endif
