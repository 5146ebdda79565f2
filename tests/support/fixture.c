#include "support/fixture.h"

#include "base/file.h"
#include "base/process.h"

#include <string.h>
#include <unistd.h>

int fixture_set_up(void **state)
{
	struct region *region = region_new();
	struct fixture *fixture = REGION_NEW(region, struct fixture);

	fixture->region = region;
	fixture->diag = REGION_NEW(region, struct diag);
	fixture->diag->stream = open_memstream(&fixture->messages, &fixture->messages_size);
	fixture->folder = mkdtemp(region_strdup(region, P_tmpdir "/crunch-test-XXXXXX"));
	*state = fixture;
	return fixture->folder ? chdir(fixture->folder) : -1;
}

int fixture_tear_down(void **state)
{
	struct fixture *fixture = *state;
	bool ok = chdir("/") == 0 && file_remove_tree(fixture->diag, fixture->folder);

	fclose(fixture->diag->stream);
	free(fixture->messages);
	region_free(fixture->region);
	return ok ? 0 : -1;
}

const char *fixture_messages(struct fixture *fixture)
{
	fflush(fixture->diag->stream);
	return fixture->messages;
}

void fixture_assert_reported(struct fixture *fixture, const char *part)
{
	if (!strstr(fixture_messages(fixture), part))
		fail_msg("'%s' is not in:\n%s", part, fixture_messages(fixture));
}

void fixture_write(struct fixture *fixture, const char *path, const char *text)
{
	struct region *region = fixture->region;

	assert_true(file_make_folders(region, fixture->diag, path_folder(region, path)));
	assert_true(file_write(region, fixture->diag, path, text, strlen(text), 0666));
}

const char *fixture_run(struct fixture *fixture, const char *command)
{
	struct process process = { .argv = words_split(fixture->region, command) };
	const char *text = process_output(fixture->region, fixture->diag, NOWHERE, "it", &process);

	if (!text)
		fail_msg("%s", fixture_messages(fixture));
	return text;
}
