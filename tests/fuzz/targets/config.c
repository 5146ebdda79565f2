/* The config language. */
#include "config/config.h"
#include "deploy/manifest/manifest.h"
#include "fuzz/fuzz.h"

#include <string.h>

bool fuzz_one(const struct fuzz *fuzz)
{
	/* An input may include itself, but none of the machine's files. */
	if (memmem(fuzz->bytes, fuzz->size, "include", strlen("include")) &&
	    memchr(fuzz->bytes, '/', fuzz->size))
		return true;
	const struct config *config = config_read(fuzz->region, fuzz->diag, fuzz_file(fuzz));
	struct manifest manifest = { .binary = "box" };
	size_t size;

	if (!config)
		return false;
	FUZZ_CHECK(config->cc.count > 0);
	VEC_EACH (program, &config->programs) {
		fuzz_touch_text(program->name);
		fuzz_touch_words(&program->objpaths);
		fuzz_touch_words(&program->lib);
	}
	VEC_EACH (name, &config->names) {
		FUZZ_CHECK(name->program < config->programs.count);
		fuzz_touch_words(&name->args);
		VEC_PUSH(fuzz->region, &manifest.names,
		         (struct manifest_name){ name->name, name->folder, false, nullptr });
	}
	/* Whatever names a config may have, install and image must take. */
	const char *bytes = manifest_encode(fuzz->region, &manifest, &size);
	FUZZ_CHECK(manifest_decode(fuzz->region, fuzz->diag, "box", bytes, size));
	return true;
}
