#include "inspect/scratch.h"

#include "base/file.h"

#include <string.h>

bool scratch_make(struct region *region, struct diag *diag, const char *folder)
{
	static const char *const files[][2] = { { "f", "hello world\nand a second line\n" },
		                                { "d/a", "" },
		                                { "d/b", "" },
		                                { "d/c", "" } };
	bool ok = file_remove_tree(diag, folder) &&
	          file_make_folders(region, diag, path_join(region, folder, "d"));

	for (size_t i = 0; ok && i < COUNT_OF(files); i++)
		ok = file_write(region, diag, path_join(region, folder, files[i][0]), files[i][1],
		                strlen(files[i][1]), 0666);
	return ok;
}
