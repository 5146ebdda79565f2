/* What a unit test starts with: a region, captured diagnostics, and an empty current folder. */
#pragma once

#include "base/diag.h"

#include <setjmp.h>
#include <stdint.h>

#include <cmocka.h>

struct fixture {
	struct region *region;
	struct diag *diag;
	const char *folder;
	char *messages; /* private */
	size_t messages_size;
};

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

/* Everything reported so far. */
const char *fixture_messages(struct fixture *fixture);
void fixture_assert_reported(struct fixture *fixture, const char *part);
/* Writes a file, and the folders above it. */
void fixture_write(struct fixture *fixture, const char *path, const char *text);
/* Runs a command, split like a shell's words, that must succeed. Returns its output. */
const char *fixture_run(struct fixture *fixture, const char *command);
