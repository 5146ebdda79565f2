#include "build/package/inputs.h"

#include "base/file.h"

#include <stdint.h>
#include <string.h>

bool input_is_part_of_libc(const char *name)
{
	return TEXT_IS(name, "c", "m", "util", "rt", "dl", "pthread", "resolv");
}

bool input_is_test_folder(const char *name)
{
	return TEXT_IS(name, "test", "tests", "testsuite", "gnulib-tests", "unit-tests");
}

static const char *shared_suffix(const char *argument)
{
	if (*argument == '-')
		return nullptr;
	for (const char *at = path_base(argument); (at = strstr(at, ".so")); at++)
		if (!at[3] || (at[3] == '.' && !at[3 + strspn(at + 3, ".0123456789")]))
			return at;
	return nullptr;
}

bool input_is_shared(const char *argument)
{
	return shared_suffix(argument) != nullptr;
}

const char *input_prefer_static(struct region *region, const char *folder, const char *argument)
{
	const char *suffix = shared_suffix(argument);

	if (!suffix)
		return argument;
	const char *archive = region_printf(region, "%.*s.a", (int)(suffix - argument), argument);
	return file_is_regular(path_join(region, folder, archive)) ? archive : argument;
}
