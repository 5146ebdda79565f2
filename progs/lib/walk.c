#include "walk.h"

struct frame {
	struct visit visit;
	struct buffer listing;
	size_t offset;
};

struct walker {
	int flags;
	bool (*visitor)(struct visit *);
	struct trail trail;
	struct buffer frames;
	count_t tally;
};

static struct frame *top_frame(const struct walker *walker)
{
	return (struct frame *)walker->frames.data + walker->trail.depth - 1;
}

static void walk_fail(const struct walker *walker)
{
	fail_on_unless(walker->flags & WALK_SILENT, walker->trail.path.data);
}

static bool call(struct walker *walker, struct visit *visit)
{
	visit->dir = trail_dir(&walker->trail);
	visit->name = walker->trail.name;
	visit->path = walker->trail.path.data;
	return walker->visitor(visit);
}

/* Ends the visits of a file, with the second one if it is a folder that was to be entered. */
static void conclude(struct walker *walker, struct visit *visit, bool leaving)
{
	visit->leaving = leaving;
	if (leaving)
		call(walker, visit);
	*(walker->trail.depth ? &top_frame(walker)->visit.tally : &walker->tally) += visit->tally;
}

static void arrive(struct walker *walker, const char *name, unsigned char type)
{
	struct trail *trail = &walker->trail;
	int flags = walker->flags;
	struct visit visit = {
		.depth = trail->depth,
		.followed = flags & (trail->depth ? WALK_FOLLOW_DEEP : WALK_FOLLOW_TOP),
		.st.st_mode = DTTOIF(type),
	};

	trail_select(trail, name);
	bool known =
		flags & WALK_TYPE_ONLY && type != DT_UNKNOWN && !(type == DT_LNK && visit.followed);
	if (!known &&
	    fstatat(trail_dir(trail), name, &visit.st, visit.followed ? 0 : AT_SYMLINK_NOFOLLOW)) {
		if (!(flags & WALK_MISSING_OK && (errno == ENOENT || errno == ENOTDIR)))
			walk_fail(walker);
		return;
	}
	visit.foreign = flags & WALK_ONE_DEVICE && trail->depth &&
	                visit.st.st_dev != top_frame(walker)->visit.st.st_dev;
	bool enter = call(walker, &visit) && flags & WALK_RECURSE && S_ISDIR(visit.st.st_mode);
	if (enter && !visit.foreign && trail_enter(trail, visit.followed ? 0 : O_NOFOLLOW)) {
		walker->frames.size = visit.depth * sizeof(struct frame);
		struct frame *frame = buffer_reserve(&walker->frames, sizeof *frame);
		*frame = (struct frame){ .visit = visit };
		if (!listing_load(trail_dir(trail), &frame->listing))
			walk_fail(walker);
		return;
	}
	if (enter && !visit.foreign)
		walk_fail(walker);
	conclude(walker, &visit, enter);
}

count_t walk(const char *path, int flags, bool (*visitor)(struct visit *))
{
	char first[256];
	struct walker walker = { flags, visitor, .trail.path = BUFFER_ON(first) };

	arrive(&walker, path, DT_UNKNOWN);
	while (walker.trail.depth) {
		struct frame *frame = top_frame(&walker);
		const struct listed *listed = listing_next(&frame->listing, &frame->offset);

		if (!listed) {
			buffer_free(&frame->listing);
			trail_leave(&walker.trail);
			conclude(&walker, &frame->visit, true);
		} else if (!path_is_dots(listed->name)) {
			arrive(&walker, listed->name, listed->type);
		}
	}
	trail_free(&walker.trail);
	buffer_free(&walker.frames);
	return walker.tally;
}

int walk_follow_options(int otherwise)
{
	int last = option_last("HLP");

	return !last ? otherwise : last == 'H' ? WALK_FOLLOW_TOP : last == 'L' ? WALK_FOLLOW : 0;
}
