#include "fuzz/fuzz.h"

#include "base/file.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

static char folder[PATH_MAX];
static volatile uint8_t touched;

void fuzz_fail(const char *condition)
{
	fprintf(stderr, "not true: %s\n", condition);
	abort();
}

static void remove_folder()
{
	(void)file_remove_tree(&(struct diag){ .stream = stderr }, folder);
}

const char *fuzz_file(const struct fuzz *fuzz)
{
	if (!*folder) {
		const char *top = getenv("TMPDIR");

		snprintf(folder, sizeof(folder), "%s/crunch-fuzz-XXXXXX", top ? top : "/tmp");
		FUZZ_CHECK(mkdtemp(folder) && atexit(remove_folder) == 0);
	}
	const char *path = path_join(fuzz->region, folder, "input");
	FUZZ_CHECK(file_write(fuzz->region, fuzz->diag, path, fuzz->bytes, fuzz->size, 0600));
	return path;
}

void fuzz_touch(const void *bytes, size_t size)
{
	if (bytes && size)
		touched = ((const uint8_t *)bytes)[0] ^ ((const uint8_t *)bytes)[size - 1];
}

void fuzz_touch_text(const char *text)
{
	FUZZ_CHECK(text);
	touched = strlen(text);
}

void fuzz_touch_words(const struct words *words)
{
	VEC_EACH (word, words)
		fuzz_touch_text(*word);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static FILE *nowhere;

	nowhere = nowhere ? nowhere : fopen("/dev/null", "we");
	struct diag diag = { .stream = nowhere };
	struct fuzz fuzz = { region_new(), &diag, malloc(size ? size : 1), size };

	FUZZ_CHECK(nowhere && fuzz.bytes);
	memcpy(fuzz.bytes, bytes, size);
	bool accepted = fuzz_one(&fuzz);
	FUZZ_CHECK(accepted == (diag.errors == 0));
	region_free(fuzz.region);
	free(fuzz.bytes);
	return 0;
}
