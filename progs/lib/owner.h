/* The work of chown and chgrp. */
#ifndef PROGS_OWNER_H
#define PROGS_OWNER_H

#include "account.h"

#define OWNER_OPTIONS "fHh(no-dereference)LPR(recursive)v"
#define OWNER_UNCHANGED ((unsigned)-1)

void owner_change(char **paths, unsigned user, unsigned group);

#endif
