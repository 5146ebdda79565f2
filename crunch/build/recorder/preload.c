/*
 * Loaded into every process of a watched build. One that turns out to be a compiler driver becomes
 * the recorder before it does anything. Unlike a changed PATH, this sees a compiler that is named
 * by its whole path, and leaves nothing of ours in the build's caches.
 */
#include "build/package/notes.h"
#include "build/recorder/names.h"

#include <limits.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <unistd.h>

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

/* Where the compiler's arguments begin. A script such as musl-gcc follows its interpreter. */
static int first_argument(const char *compiler, int argc, char **argv)
{
	if (strcmp(base_name(argv[0]), base_name(compiler)) != 0)
		for (int i = 1; i < argc && i <= 2; i++)
			if (strcmp(argv[i], compiler) == 0)
				return i + 1;
	return 1;
}

[[gnu::constructor]] static void divert(int argc, char **argv)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	char *compiler = (char *)getauxval(AT_EXECFN);
	char *folder = getenv(RECORDER_VARIABLE);
	char recorder[PATH_MAX];

	/* Only glibc passes a constructor its arguments, and only it knows this name. */
	if (!folder || !compiler || !name_is_compiler(base_name(compiler)) ||
	    confstr(_CS_GNU_LIBC_VERSION, nullptr, 0) == 0 || argc < 1)
		return;
	char **words = calloc(argc + 3, sizeof(*words));
	if (!words)
		return;
	int first = first_argument(compiler, argc, argv);
	snprintf(recorder, sizeof(recorder), "%s/recorder", folder);
	words[0] = recorder;
	words[1] = compiler;
	memcpy(words + 2, argv + first, (argc - first) * sizeof(*words));
	execv(recorder, words);
	free(words);
}
