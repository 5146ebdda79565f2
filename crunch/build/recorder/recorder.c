#include "build/recorder/recorder.h"

#include "base/file.h"
#include "build/package/notes.h"

#include <err.h>

struct words recorder_command(const struct recorder *recorder, const struct words *words)
{
	struct words command = {};

	words_add_all(recorder->region, &command, &recorder->driver);
	words_add_all(recorder->region, &command, &recorder->before);
	words_add_all(recorder->region, &command, words);
	words_add_all(recorder->region, &command, &recorder->after);
	return command;
}

int recorder_run_process(const struct recorder *recorder, const struct process *process)
{
	pid_t pid = process_start(recorder->region, process);

	if (pid < 0)
		err(STATUS_CANNOT_RUN, "cannot run %s", process->argv.items[0]);
	return process_finish(recorder->region, process, pid);
}

int recorder_run(const struct recorder *recorder, const struct words *command)
{
	return recorder_run_process(recorder, &(struct process){ .argv = *command });
}

void recorder_journal(const struct recorder *recorder, const struct words *notes)
{
	const char *path = path_join(recorder->region, recorder->home, "journal");

	if (!notes_append(recorder->region, path, notes))
		err(EXIT_FAILURE, "cannot write %s", path);
}
