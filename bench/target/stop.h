/* A stopped build is the real one, but for exiting with this status where main would begin. */
#pragma once

#define STOP_STATUS 111
/* Text that only the stopping code refers to, so that its presence shows the code is linked in. */
#define STOP_MARK "stops at main for crunchbench"
/* Entering main would fault its page in, so stopping does too. */
#define STOP_AT(main) ((void)*(const volatile char *)(main), _exit(STOP_STATUS))
