/* halt, poweroff and reboot. */
#include "lib/boot.h"

#include <sys/reboot.h>

int main(int argc, char **argv)
{
	const char *name = program_invocation_short_name;

	(void)argc;
	argv = options_parse(argv, "f(force)n(no-sync)p(poweroff)", "[-fnp]");
	operands_expect(argv, 0, 0);
	int signal = option['p'] || !strcmp(name, "poweroff") ? SIGNAL_POWEROFF
	             : !strcmp(name, "reboot")                ? SIGNAL_REBOOT
	                                                      : SIGNAL_HALT;
	if (!option['n'])
		sync();
	if (option['f']) {
		if (reboot(boot_power_command(signal)))
			die("%m");
	} else if (getpid() == 1) {
		die("there is no init to ask; use -f");
	} else if (kill(1, signal)) {
		die_on("init");
	}
	return 0;
}
