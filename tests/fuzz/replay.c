/* Stands in for libFuzzer in an ordinary build: runs a target on each file in the named folders. */
#include "base/file.h"
#include "fuzz/fuzz.h"

#include <dirent.h>

int main(int argc, char **argv)
{
	struct region *region = region_new();
	unsigned replayed = 0;

	for (int i = 1; i < argc; i++) {
		DIR *folder = opendir(argv[i]);

		for (const struct dirent *entry; folder && (entry = readdir(folder));) {
			const char *path = path_join(region, argv[i], entry->d_name);
			size_t size;

			if (!file_is_regular(path))
				continue;
			const char *bytes = file_read(region, path, SIZE_MAX / 2, &size);
			fprintf(stderr, "%s\n", path);
			FUZZ_CHECK(bytes);
			LLVMFuzzerTestOneInput((const uint8_t *)bytes, size);
			replayed++;
		}
		if (folder)
			closedir(folder);
	}
	region_free(region);
	FUZZ_CHECK(replayed > 0);
	return 0;
}
