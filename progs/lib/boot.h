/* What init, the power commands and switch_root agree on. */
#ifndef PROGS_BOOT_H
#define PROGS_BOOT_H

#include "prog.h"

#include <signal.h>

/* The first three are also what BusyBox's init takes. */
enum {
	SIGNAL_HALT = SIGUSR1,
	SIGNAL_POWEROFF = SIGUSR2,
	SIGNAL_REBOOT = SIGTERM,
	SIGNAL_SWITCH = SIGQUIT,
};

/*
 * Only process 1 can switch root. init makes this file in an initramfs, to show that it will do so
 * for others: switch_root writes its operands there, each ending in a NUL, and sends SIGNAL_SWITCH.
 */
#define SWITCH_REQUEST "/.switch_root"

/* The command of reboot(2) that a signal asks for. */
int boot_power_command(int signal);
bool boot_in_initramfs(void);
/* Whether the path is the top of a file system other than the root's. */
bool boot_is_mounted(const char *path);
/*
 * Makes operands[0] the root, deletes the initramfs and runs the command that follows.
 * Returns only after reporting a failure.
 */
void boot_switch_root(char **operands);

#endif
