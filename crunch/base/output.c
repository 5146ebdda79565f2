#include "base/output.h"

#include "base/file.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* A signal handler can be told nothing, so this is global. */
static const char *volatile temporaries[8];

static void replace_temporary(const char *old, const char *new)
{
	size_t i = 0;

	while (i < COUNT_OF(temporaries) && temporaries[i] != old)
		i++;
	assert(i < COUNT_OF(temporaries));
	temporaries[i] = new;
}

void output_hold(const char *temporary)
{
	replace_temporary(nullptr, temporary);
}

void output_let_go(const char *temporary)
{
	replace_temporary(temporary, nullptr);
}

static void clean_up(int number)
{
	for (size_t i = 0; i < COUNT_OF(temporaries); i++)
		if (temporaries[i])
			unlink(temporaries[i]);
	raise(number);
}

void output_clean_up_on_signals()
{
	static const int fatal[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,
		                     SIGALRM, SIGTERM, SIGXCPU, SIGXFSZ };

	for (size_t i = 0; i < COUNT_OF(fatal); i++) {
		struct sigaction action;

		if (sigaction(fatal[i], nullptr, &action) == 0 && action.sa_handler == SIG_DFL)
			sigaction(fatal[i],
			          &(struct sigaction){ .sa_handler = clean_up,
			                               .sa_flags = SA_RESETHAND },
			          nullptr);
	}
}

bool output_may_replace(struct diag *diag, const char *path, const char *kind, bool is_earlier,
                        const struct words *inputs)
{
	struct stat status;

	/* output_open refuses what is no regular file. */
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return true;
	for (size_t i = 0; inputs && i < inputs->count; i++)
		if (path_same(path, inputs->items[i]))
			return diag_error(diag, IN_FILE(path), "the %s would replace this input",
			                  kind);
	if (is_earlier || status.st_size == 0)
		return true;
	diag_error(diag, IN_FILE(path), "the %s would replace a file that is no earlier output",
	           kind);
	diag_note(diag, "remove it, or name another output");
	return false;
}

bool output_open(struct region *region, struct diag *diag, struct output *output, const char *path,
                 mode_t mode)
{
	struct stat status;

	/* Renaming over a device such as /dev/null would destroy it. */
	if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return diag_error(diag, IN_FILE(path), "cannot write: it is %s",
		                  S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
	char *temporary = region_printf(region, "%s/.crunch-XXXXXX", path_folder(region, path));
	output_hold(temporary);
	int fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0) {
		output_let_go(temporary);
		return diag_error(diag, IN_FILE(path), "cannot write: %m");
	}
	mode_t mask = umask(0);
	umask(mask);
	fchmod(fd, mode & ~mask);
	*output = (struct output){ fdopen(fd, "w+"), path, temporary };
	return true;
}

bool output_commit(struct diag *diag, struct output *output)
{
	bool written = fflush(output->stream) == 0 && !ferror(output->stream);

	written = fclose(output->stream) == 0 && written &&
	          rename(output->temporary, output->path) == 0;
	if (!written) {
		diag_error(diag, IN_FILE(output->path), "cannot write: %m");
		unlink(output->temporary);
	}
	output_let_go(output->temporary);
	return written;
}

void output_discard(struct output *output)
{
	fclose(output->stream);
	unlink(output->temporary);
	output_let_go(output->temporary);
}

bool file_write(struct region *region, struct diag *diag, const char *path, const void *bytes,
                size_t size, mode_t mode)
{
	struct output output;

	if (!output_open(region, diag, &output, path, mode))
		return false;
	if (size)
		fwrite(bytes, 1, size, output.stream);
	return output_commit(diag, &output);
}
