/*
 * What --gc-sections would keep. We drop unreachable code whatever the flags, since nothing can
 * tell. But a program can tell which entries its tables have, so where sections are joined, they
 * must be the ones that its own link has.
 */
#include "link/bind/scope.h"
#include "link/input/section.h"

#include <string.h>

struct marker {
	struct scope *scope;
	VEC(const struct piece *) pending;
	struct map bounds; /* the __start_ and __stop_ symbols that have been used */
};

static bool is_marked(struct scope *scope, const struct piece *piece)
{
	return piece && scope_assignment(scope, piece)->live;
}

static void mark(struct marker *marker, const struct piece *piece)
{
	if (!piece || is_marked(marker->scope, piece))
		return;
	scope_assignment(marker->scope, piece)->live = true;
	VEC_PUSH(marker->scope->region, &marker->pending, piece);
}

/*
 * A use of __start_NAME keeps every section of that name, unless the link has -z start-stop-gc.
 * Even then, GNU ld takes any use after the first for a use of the section that the symbol is in,
 * which is the first of them that it loaded. It loads what LTO generates after the other objects.
 */
static void mark_bounded(struct marker *marker, const char *symbol)
{
	const struct resolution *resolution = marker->scope->resolution;
	const char *name = text_after(symbol, "__start_");
	bool lld = resolution->link->call.linker->kind == LINKER_LLD;

	if (!name && !(name = text_after(symbol, "__stop_")))
		return;
	bool all = !resolution->link->start_stop_gc || (lld && text_after(name, "__libc_"));
	bool first = !lld && map_get(&marker->bounds, symbol);
	map_put(marker->scope->region, &marker->bounds, symbol, symbol);
	for (int late = 0; late < 2; late++) {
		VEC_EACH (member, &resolution->members) {
			if (late != (member->generated ||
			             (resolution->link->optimised && member->pulled_for)))
				continue;
			VEC_EACH (piece, &member->object->ordered) {
				if ((all || first) && strcmp((*piece)->name, name) == 0 &&
				    member_keeps(member, *piece)) {
					mark(marker, *piece);
					first = false;
				}
			}
		}
	}
}

static void mark_name(struct marker *marker, name_id name)
{
	const struct symbol *symbol = scope_global(marker->scope, name)->symbol;

	if (symbol)
		mark(marker, symbol->piece);
	else
		mark_bounded(marker, marker->scope->model->names.items[name]);
}

static void follow(struct marker *marker, const struct piece *piece)
{
	VEC_EACH (reloc, &piece->relocs) {
		if (reloc->symbol->global)
			mark_name(marker, scope_referent(marker->scope, reloc->symbol).name);
		else
			mark(marker, reloc->symbol->piece);
	}
	for (size_t i = 0; piece->group && i < piece->object->ordered.count; i++)
		if (piece->object->ordered.items[i]->group == piece->group)
			mark(marker, piece->object->ordered.items[i]);
}

static void mark_all(struct scope *scope)
{
	struct marker marker = { .scope = scope };

	VEC_EACH (demand, &scope->resolution->link->demands)
		mark_name(&marker, demand->name);
	do {
		while (marker.pending.count)
			follow(&marker, marker.pending.items[--marker.pending.count]);
		VEC_EACH (member, &scope->resolution->members)
			VEC_EACH (piece, &member->object->ordered)
				if (((*piece)->retained || section_is_startup((*piece)->name) ||
				     is_marked(scope, (*piece)->follows)) &&
				    member_keeps(member, *piece))
					mark(&marker, *piece);
	} while (marker.pending.count);
}

bool scope_is_live(struct scope *scope, const struct piece *piece)
{
	if (!scope->resolution->link->gc || piece->object->in_libc)
		return true;
	if (scope->marked_round != scope->round)
		mark_all(scope);
	scope->marked_round = scope->round;
	return is_marked(scope, piece);
}
