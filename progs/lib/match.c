/*
 * Runs the steps of a regular expression on a line.
 *
 * All ways through the steps advance together, a byte at a time, and two that meet at a step go on
 * as one. So the time is at most the line's length times the number of steps. That cannot tell what
 * a group took, so it lets a back-reference take anything, and if it then finds a match, each way
 * is tried in turn to be sure.
 */
#include "regexp.h"

/* One way through the steps, for a match that began at `start`. */
struct thread {
	int step;
	size_t start;
};

/* Threads are in the order of their starts, so the leftmost is the one kept when two meet. */
struct threads {
	struct thread *list;
	int count;
};

struct matcher {
	struct threads waiting, advanced;
	count_t round, *reached; /* By step: the last round in which a thread came there. */
	int *stack;
	size_t *slots;
	struct byte_set first; /* The bytes that a match can start with. */
};

#define UNSET SIZE_MAX

static int place_at(const char *line, size_t size, size_t at)
{
	return 1 << (2 * (at && is_word(line[at - 1])) + (at < size && is_word(line[at]))) |
	       (at ? 0 : PLACE_LINE_START) | (at < size ? 0 : PLACE_LINE_END);
}

static bool takes(const struct regexp *regexp, struct step step, unsigned char byte)
{
	return step.kind == STEP_SET    ? set_has(&regexp->sets[step.value], byte)
	       : step.kind == STEP_BYTE ? step.value == byte_fold(byte, regexp->flags)
	                                : true;
}

/* Follows the steps that take nothing, and leaves a thread waiting at each one that takes a byte.
 */
static bool reaches_accept(const struct regexp *regexp, struct thread thread, int place)
{
	struct matcher *matcher = regexp->matcher;
	struct threads *waiting = &matcher->waiting;
	int *top = matcher->stack;
	bool accepted = false;

	for (*top++ = thread.step; top > matcher->stack;) {
		for (int at = *--top; matcher->reached[at] != matcher->round;) {
			struct step step = regexp->steps[at];

			matcher->reached[at] = matcher->round;
			if (step.kind <= STEP_REPEAT)
				waiting->list[waiting->count++] =
					(struct thread){ at, thread.start };
			else if (step.kind == STEP_FORK)
				*top++ = at + step.value;
			accepted |= step.kind == STEP_ACCEPT;
			if (step.kind < STEP_REPEAT || step.kind == STEP_ACCEPT ||
			    (step.kind == STEP_ASSERT && !(step.value & place)))
				break;
			at += step.kind == STEP_JUMP || step.kind == STEP_LOOP ? step.value : 1;
		}
	}
	return accepted;
}

static void matcher_create(struct regexp *regexp)
{
	struct matcher *matcher = regexp->matcher = allocate(sizeof *matcher);
	size_t room = regexp->step_count + 1;

	matcher->waiting.list = allocate(room * sizeof(struct thread));
	matcher->advanced.list = allocate(room * sizeof(struct thread));
	matcher->reached = allocate(room * sizeof *matcher->reached);
	matcher->stack = allocate(room * sizeof *matcher->stack);
	matcher->slots = allocate(regexp->slot_count * sizeof *matcher->slots);
	matcher->round = 1;
	if (reaches_accept(regexp, (struct thread){ 0, 0 }, PLACE_ANY))
		memset(&matcher->first, 0xff, sizeof matcher->first);
	for (int i = 0; i < matcher->waiting.count; i++)
		for (int byte = 0; byte < 256; byte++)
			if (takes(regexp, regexp->steps[matcher->waiting.list[i].step], byte))
				set_add(&matcher->first, byte);
}

/* Moves the waiting threads that started no later than `latest` past the byte, if they take it. */
static void advance(const struct regexp *regexp, unsigned char byte, size_t latest)
{
	struct threads *waiting = &regexp->matcher->waiting, *advanced = &regexp->matcher->advanced;

	advanced->count = 0;
	for (int i = 0; i < waiting->count && waiting->list[i].start <= latest; i++) {
		struct thread thread = waiting->list[i];
		struct step step = regexp->steps[thread.step];

		thread.step += step.kind != STEP_REPEAT;
		if (takes(regexp, step, byte))
			advanced->list[advanced->count++] = thread;
	}
}

static bool match_together(const struct regexp *regexp, const char *line, size_t size, size_t at,
                           struct span *match)
{
	struct matcher *matcher = regexp->matcher;
	struct threads *advanced = &matcher->advanced;
	bool anchored =
		regexp->steps->kind == STEP_ASSERT && regexp->steps->value == PLACE_LINE_START;
	bool found = false;

	for (advanced->count = 0;; at++) {
		if (!advanced->count && (found || (anchored && at)))
			return found;
		while (!advanced->count && at < size && !set_has(&matcher->first, line[at]))
			at++;
		if (!found && (at == size || set_has(&matcher->first, line[at])))
			advanced->list[advanced->count++] = (struct thread){ 0, at };
		int place = place_at(line, size, at);
		matcher->round++;
		matcher->waiting.count = 0;
		for (int i = 0; i < advanced->count; i++) {
			if (reaches_accept(regexp, advanced->list[i], place)) {
				*match = (struct span){ advanced->list[i].start, at };
				found = true;
			}
		}
		if (at == size || (found && !(regexp->flags & PATTERN_PLACE)))
			return found;
		advance(regexp, line[at], found ? match->start : at);
	}
}

/* Whether the text at *at is what the group with these two slots took. If so, moves past it. */
static bool take_again(const size_t *group, const char *line, size_t size, size_t *at, int flags)
{
	if (group[1] == UNSET || group[1] - group[0] > size - *at)
		return false;
	for (size_t i = group[0]; i < group[1]; i++)
		if (byte_fold(line[i], flags) != byte_fold(line[(*at)++], flags))
			return false;
	return true;
}

/* Something to go back to: a step not yet tried at a position, or the old value of a slot. */
struct retreat {
	bool is_slot;
	int index;
	size_t position;
};

/* Follows one way until it fails or is accepted. Returns where it was accepted, or UNSET. */
static size_t follow_way(const struct regexp *regexp, const char *line, size_t size,
                         struct retreat way, struct buffer *retreats)
{
	size_t *slots = regexp->matcher->slots, at = way.position;

	for (int index = way.index;; index++) {
		struct step step = regexp->steps[index];

		switch (step.kind) {
		case STEP_BYTE:
		case STEP_SET:
			if (at == size || !takes(regexp, step, line[at]))
				return UNSET;
			at++;
			break;
		case STEP_REPEAT:
			if (!take_again(slots + step.value, line, size, &at, regexp->flags))
				return UNSET;
			break;
		case STEP_ASSERT:
			if (!(step.value & place_at(line, size, at)))
				return UNSET;
			break;
		case STEP_SAVE:
			buffer_add(retreats,
			           &(struct retreat){ true, step.value, slots[step.value] },
			           sizeof way);
			slots[step.value] = at;
			break;
		case STEP_FORK:
			buffer_add(retreats, &(struct retreat){ false, index + step.value, at },
			           sizeof way);
			break;
		case STEP_LOOP:
		case STEP_JUMP:
			if (step.kind == STEP_JUMP ||
			    slots[regexp->steps[index + step.value + 1].value] != at)
				index += step.value - 1;
			break;
		case STEP_ACCEPT:
			return at;
		}
	}
}

/* Tries each way from match->start, and sets match->end. */
static bool match_in_turn(const struct regexp *regexp, const char *line, size_t size,
                          struct span *match)
{
	static struct buffer retreats;
	size_t *slots = regexp->matcher->slots;
	struct retreat way = { false, 0, match->start };
	bool found = false;

	memset(slots, 0xff, regexp->slot_count * sizeof *slots);
	retreats.size = 0;
	buffer_add(&retreats, &way, sizeof way);
	while (retreats.size &&
	       !(found && (match->end == size || !(regexp->flags & PATTERN_PLACE)))) {
		retreats.size -= sizeof way;
		memcpy(&way, retreats.data + retreats.size, sizeof way);
		if (way.is_slot) {
			slots[way.index] = way.position;
			continue;
		}
		size_t end = follow_way(regexp, line, size, way, &retreats);
		if (end != UNSET && (!found || end > match->end)) {
			match->end = end;
			found = true;
		}
	}
	return found;
}

bool regexp_match(struct regexp *regexp, const char *line, size_t size, size_t from,
                  struct span *match)
{
	if (!regexp->matcher)
		matcher_create(regexp);
	if (!match_together(regexp, line, size, from, match))
		return false;
	if (!regexp->refers)
		return true;
	for (match->start = from; match->start <= size; match->start++)
		if (match_in_turn(regexp, line, size, match))
			return true;
	return false;
}
