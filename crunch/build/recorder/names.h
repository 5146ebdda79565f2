/* Telling a compiler driver by its name. The preloaded library uses this, so it needs only libc. */
#pragma once

#include <string.h>

/* Whether the file name is [TARGET-]DRIVER[-VERSION], such as arm-linux-gnueabihf-g++-12. */
static inline bool name_is_compiler(const char *name)
{
	static const char *const drivers[] = { "cc", "gcc", "clang", "c++", "g++", "clang++" };

	for (const char *part = name; part; part = strchr(part, '-')) {
		part += *part == '-';
		for (size_t i = 0; i < sizeof(drivers) / sizeof(*drivers); i++) {
			if (strncmp(part, drivers[i], strlen(drivers[i])) != 0)
				continue;
			const char *rest = part + strlen(drivers[i]);
			if (!rest[strspn(rest, "-.0123456789")])
				return true;
		}
	}
	return false;
}
