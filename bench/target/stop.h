/* A stopped build is the real one, but for exiting with this status where main would begin. */
#pragma once

#define STOP_STATUS 111
/* Text that only the stopping code refers to, so that its presence shows the code is linked in. */
#define STOP_MARK "stops at main for crunchbench"
