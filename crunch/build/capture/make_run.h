/* One program's run of its makefile: a probe for the list of objects, and then their build. */
#pragma once

#include "build/capture/locate.h"
#include "build/capture/make_tool.h"

#include <time.h>

#define RECORDER_CC "crunch-cc"
#define RECORDER_CXX "crunch-c++"

struct make_object {
	const char *name, *path;
	struct timespec mtime; /* before the build; zero if there was no file */
	bool fresh, aged;
};

struct make_run {
	struct capture_context *context;
	const struct config_program *program;
	const struct origin *origin;
	const struct make_tool *tool;
	const char *text;   /* of the makefile */
	const char *folder; /* ours, under the work folder */
	const char *objdir;
	enum {
		OBJDIR_PRIVATE, /* under folder */
		OBJDIR_SHARED,  /* the source folder or -o's, where others may have built too */
		OBJDIR_NAMED,   /* the user's choice, where objects that lie ready are trusted */
	} objdir_kind;
	struct words settings;  /* of the recorder, which stands in for the compiler */
	struct words names;     /* of the objects */
	struct words makefiles; /* all that make reads */
	struct words key;       /* everything but files that decides the objects */
	VEC(struct make_object) objects;
	struct make_run *next; /* waits for this one, since they may build the same object */
	struct words results;  /* the paths to link */
};

/* A task that runs make on the program's makefile followed by the rules. False on failure. */
[[nodiscard]] bool make_run_prepare(struct make_run *run, const char *rules, const char *verb,
                                    struct task *task);
/* Each queues its task. The probe fills in names and key; the build, results. */
[[nodiscard]] bool make_run_probe(struct make_run *run);
[[nodiscard]] bool make_run_build(struct make_run *run);
