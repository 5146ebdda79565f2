/* Linked with --wrap=main. The call that never happens keeps the whole program in the binary. */
#include "stop.h"

#include <unistd.h>

int __real_main(int argc, char **argv, const void *extra);

__attribute__((visibility("hidden"))) int __wrap_main(int argc, char **argv)
{
	static const char mark[] = STOP_MARK;

	if (argc < 0)
		return __real_main(argc, argv, mark);
	STOP_AT(__real_main);
}
