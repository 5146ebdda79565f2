/* What the experiments on a config share: its builds, staged and ready, and the commands to run. */
#pragma once

#include "builds/stage.h"
#include "experiments/study.h"

/* The two groups of subjects: real runs, and programs stopped at main. */
#define COMMANDS "commands"
#define TO_MAIN "main"

#define USUAL_BUILDS LIST_OF("crunched", "huge-page", "classic", "static", "dynamic")
#define SYSTEM_PATH "/usr/bin:/bin"

struct bench_command {
	const char *label;
	struct words argv;
	bool stopped; /* only the program's name, for the stopped builds */
};

VEC_NAMED(command_list, struct bench_command);

VEC_NAMED(build_list, struct build);

struct lineup {
	const struct study *study;
	struct job job;
	struct maker maker;
	const char *stage;
	bool portable;                /* subjects name files from the stage, which is to be moved */
	bool keeps_pages;             /* the staged files are neither evicted nor moved */
	struct command_list commands; /* those asked for */
	struct command_list programs; /* every program, stopped */
	struct command_list rest;     /* those of them that have no command */
	struct build_list real, stopped;
};

/*
 * Captures the config of the first operand. The stage is made in the folder of --dir, else in
 * stage_in; null there means tmpfs, and "" the work folder. Null on failure.
 */
[[nodiscard]] struct lineup *lineup_open(const struct study *study, const char *stage_in);
/* Makes and stages the builds of --builds, or else these; the real ones bring the peers. */
[[nodiscard]] bool lineup_make(struct lineup *lineup, const char *const *builds, bool stopped);
/* Makes what the commands and the rest need, and returns both in one list. Empty on failure. */
struct command_list lineup_make_all(struct lineup *lineup, const char *const *builds);
const struct build_list *lineup_builds_for(const struct lineup *lineup,
                                           const struct bench_command *command);

/* A subject that runs the command from a build. False if the build lacks its program. */
[[nodiscard]] bool lineup_subject(const struct lineup *lineup, const struct build *build,
                                  const struct bench_command *command, struct subject *subject);
/* Adds one such subject for each command and each build that has it. */
void lineup_add_subjects(const struct lineup *lineup, const struct command_list *commands,
                         struct trial *trial);
/* Stages a lone program, and adds a subject with these labels to run it. False if file is null. */
[[nodiscard]] bool lineup_add_program(const struct lineup *lineup, struct trial *trial,
                                      const char *file, const struct subject *labels);
/* The floor, with more flags for its compiler; null on failure. */
[[nodiscard]] const char *lineup_floor(const struct lineup *lineup, const char *name,
                                       const struct words *flags);
