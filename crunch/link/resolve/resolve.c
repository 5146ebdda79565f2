/*
 * Archive search. A linker takes every object on its command line, but a member of an archive only
 * if it defines a name that is undefined by then. That member may refer to new names, which pull
 * further members. So which malloc a program gets, and whether a weak reference stays null, depend
 * on the order of the whole line, and must be worked out for each program by itself.
 *
 * The two linkers search differently. Take "liba.a main.o", where main.o calls f from liba.a:
 *
 *   - GNU ld searches an archive when it comes to it. It goes through the index again for as long
 *     as a pass brings new undefined or common names, and then forgets the archive. Nothing wants f
 *     yet, so the link fails. --start-group repeats the search over several archives.
 *   - lld remembers each entry of the index as a lazy symbol, and pulls the member as soon as any
 *     reference asks, even a later one. The link succeeds.
 *
 * Where both succeed, the members come in another order, and so do their constructors. We follow
 * the linker that the program's own link would use.
 *
 * The tables are indexed by name and serve one program after another. Each entry is stamped with
 * the round that wrote it, so starting a program clears nothing, and costs only what it links.
 */
#include "link/resolve/resolve.h"

#include <string.h>

struct name_state {
	uint32_t round; /* the rest is stale unless this is the resolver's */
	const struct symbol *symbol;
	bool listed, needed, wanted_outside_libc;
	bool fixed;      /* by --defsym */
	bool group_seen; /* as a COMDAT signature */
	uint64_t common_align;
	struct archive *lazy; /* for lld, where it can be had */
	uint32_t lazy_member;
};

struct resolver {
	struct pool *pool;
	struct region *region;
	uint32_t round;
	VEC(struct name_state) entries; /* by name */
	VEC(uint32_t) included;         /* by object: the round that included it */
	VEC(name_id) listed;            /* names that this round defined or referred to */
	const struct link *link;
	struct resolution *result;
	size_t wants;      /* names that have become undefined or, being new, common */
	VEC(bool) settled; /* by index entry: it was found defined in this search */
};

static bool add_object(struct resolver *resolver, struct member member);

struct resolver *resolver_new(struct pool *pool)
{
	struct resolver *resolver = REGION_NEW(pool->region, struct resolver);

	*resolver = (struct resolver){ .pool = pool, .region = pool->region };
	return resolver;
}

/* Loading a member adds names and so moves the entries: keep none across a pull. */
static struct name_state *entry_of(struct resolver *resolver, name_id name)
{
	struct name_state *entry = VEC_AT(resolver->region, &resolver->entries, name);

	if (entry->round != resolver->round)
		*entry = (struct name_state){ .round = resolver->round };
	return entry;
}

static struct name_state *list_entry(struct resolver *resolver, name_id name)
{
	struct name_state *entry = entry_of(resolver, name);

	if (!entry->listed)
		VEC_PUSH(resolver->region, &resolver->listed, name);
	entry->listed = true;
	return entry;
}

static uint32_t *inclusion(struct resolver *resolver, const struct object *object)
{
	return VEC_AT(resolver->region, &resolver->included, object->id);
}

static bool is_lld(const struct resolver *resolver)
{
	return resolver->link->call.linker->kind == LINKER_LLD;
}

static bool pull(struct resolver *resolver, struct archive *archive, size_t index, name_id name)
{
	const struct object *object = pool_member(resolver->pool, archive, index);

	if (!object)
		return link_blame(resolver->pool->diag, resolver->link);
	return add_object(resolver, (struct member){ object, .own = !name, .pulled_for = name });
}

static bool refer(struct resolver *resolver, name_id name, bool weak, bool outside_libc)
{
	struct name_state *entry = list_entry(resolver, name);
	struct archive *lazy = entry->lazy;

	resolver->wants += !weak && !entry->needed && !entry->symbol;
	entry->needed |= !weak;
	entry->wanted_outside_libc |= outside_libc;
	if (weak || entry->symbol || entry->fixed || !lazy)
		return true;
	entry->lazy = nullptr;
	return pull(resolver, lazy, entry->lazy_member, name);
}

/* A definition replaces those of lower rank. */
enum rank { RANK_NONE, RANK_SHARED, RANK_WEAK, RANK_COMMON, RANK_STRONG };

static enum rank rank(const struct symbol *symbol)
{
	if (!symbol || symbol->home == HOME_SHARED)
		return symbol ? RANK_SHARED : RANK_NONE;
	return symbol->home == HOME_COMMON ? RANK_COMMON : symbol->weak ? RANK_WEAK : RANK_STRONG;
}

static bool define(struct resolver *resolver, const struct symbol *symbol)
{
	resolver->wants +=
		symbol->home == HOME_COMMON && !entry_of(resolver, symbol->global)->listed;
	struct name_state *entry = list_entry(resolver, symbol->global);
	const struct symbol *old = entry->symbol;

	if (symbol->home == HOME_COMMON && symbol->piece->align > entry->common_align)
		entry->common_align = symbol->piece->align;
	if (rank(symbol) > rank(old) ||
	    (symbol->home == HOME_COMMON && old->home == HOME_COMMON && symbol->size > old->size))
		entry->symbol = symbol;
	if (rank(symbol) != RANK_STRONG || rank(old) != RANK_STRONG || resolver->link->muldefs ||
	    (symbol->home == HOME_ABSOLUTE && old->home == HOME_ABSOLUTE &&
	     symbol->value == old->value))
		return true;
	diag_error(resolver->pool->diag, resolver->link->line->place, "%s: '%s' is defined twice",
	           resolver->link->program, symbol->name);
	diag_note(resolver->pool->diag, "first in %s\nagain in %s", old->object->name,
	          symbol->object->name);
	return false;
}

static bool add_symbols(struct resolver *resolver, const struct member *member)
{
	const struct object *object = member->object;

	VEC_EACH (symbol, &object->globals)
		if ((*symbol)->home != HOME_UNDEFINED && member_keeps(member, (*symbol)->piece) &&
		    !define(resolver, *symbol))
			return false;
	VEC_EACH (symbol, &object->globals) {
		name_id name = (*symbol)->global;

		if ((*symbol)->home != HOME_UNDEFINED && member_keeps(member, (*symbol)->piece))
			continue;
		name_id wrapped = is_lld(resolver) ? 0 : link_wrapped(resolver->link, name);
		if (!refer(resolver, wrapped ? wrapped : name, (*symbol)->weak, !object->in_libc))
			return false;
	}
	return true;
}

static bool add_object(struct resolver *resolver, struct member member)
{
	const struct object *object = member.object;
	struct resolution *result = resolver->result;

	if (*inclusion(resolver, object) == resolver->round)
		return true;
	*inclusion(resolver, object) = resolver->round;
	/* A fat member that only the optimised code asks for is linked as it is. */
	if (object->lto || (object->fat_lto & resolver->link->fat_lto &&
	                    !(resolver->link->optimised && member.pulled_for))) {
		result->needs_lto = !resolver->link->optimised;
		return !result->needs_lto;
	}
	bool *discarded = REGION_ARRAY(resolver->region, bool, object->groups.count);
	for (size_t i = 0; i < object->groups.count; i++) {
		struct name_state *entry = entry_of(resolver, object->groups.items[i]);

		discarded[i] = entry->group_seen;
		entry->group_seen = true;
	}
	member.discarded = discarded;
	VEC_PUSH(resolver->region, &result->members, member);
	return add_symbols(resolver, &member);
}

/* Only a strong definition of data replaces a common symbol. */
static bool replaces_common(const struct object *object, name_id name)
{
	VEC_EACH (symbol, &object->globals)
		if ((*symbol)->global == name)
			return rank(*symbol) == RANK_STRONG && (*symbol)->home != HOME_UNDEFINED &&
			       (*symbol)->type != STT_FUNC && (*symbol)->type != STT_GNU_IFUNC;
	return false;
}

static bool search_once(struct resolver *resolver, struct archive *archive)
{
	VEC_EACH (offer, &archive->index) {
		struct name_state *entry = entry_of(resolver, offer->name);
		bool wanted = entry->needed && !entry->symbol && !entry->fixed;
		bool *settled = &resolver->settled.items[offer - archive->index.items];

		*settled |= entry->symbol && entry->symbol->home != HOME_COMMON;
		if (*settled)
			continue;

		if (!wanted && !entry->symbol && !entry->lazy && is_lld(resolver)) {
			entry->lazy = archive;
			entry->lazy_member = offer->member;
		}
		if (entry->symbol && resolver->link->call.linker->commons_pull) {
			const struct object *object =
				pool_member(resolver->pool, archive, offer->member);

			if (!object)
				return link_blame(resolver->pool->diag, resolver->link);
			wanted = replaces_common(object, offer->name);
		}
		if (wanted && !pull(resolver, archive, offer->member, offer->name))
			return false;
	}
	return true;
}

static bool search(struct resolver *resolver, struct archive *archive)
{
	size_t before;

	if (!archive->has_index && archive->members.count) {
		diag_error(resolver->pool->diag, IN_FILE(archive->path),
		           "this archive has no index; run ranlib on it");
		return link_blame(resolver->pool->diag, resolver->link);
	}
	VEC_RESERVE(resolver->region, &resolver->settled, archive->index.count);
	memset(resolver->settled.items, 0, archive->index.count * sizeof(bool));
	do {
		before = resolver->wants;
		if (!search_once(resolver, archive))
			return false;
	} while (resolver->wants > before && !is_lld(resolver));
	return true;
}

static bool add_input(struct resolver *resolver, const struct link_input *input)
{
	const struct input_file *file = input->file;

	if (file->object && file->object->shared &&
	    *inclusion(resolver, file->object) != resolver->round)
		VEC_PUSH(resolver->region, &resolver->result->shared, input);
	if (file->object)
		return add_object(resolver, (struct member){ file->object, .own = input->own,
		                                             .generated = input->generated });
	if (!input->whole)
		return search(resolver, file->archive);
	for (size_t i = 0; i < file->archive->members.count; i++)
		if (!pull(resolver, file->archive, i, 0))
			return false;
	return true;
}

/* A group's inputs are gone through again for as long as that brings new wants. */
static bool add_inputs(struct resolver *resolver)
{
	const struct link *link = resolver->link;
	struct open_group {
		size_t start, wants;
	};
	VEC(struct open_group) groups = {};

	for (size_t i = 0; i < link->inputs.count || groups.count; i++) {
		const struct link_input *input =
			i < link->inputs.count ? &link->inputs.items[i] : nullptr;
		size_t wants = resolver->wants;

		if (input && input->kind == INPUT_FILE) {
			if (!add_input(resolver, input))
				return false;
		} else if (input && input->kind == INPUT_START_GROUP) {
			VEC_PUSH(resolver->region, &groups, (struct open_group){ i, wants });
		} else if (groups.count) {
			struct open_group *group = &groups.items[groups.count - 1];

			if (wants > group->wants && !is_lld(resolver))
				i = group->start;
			else
				groups.count--;
			group->wants = wants;
		}
	}
	return true;
}

static bool add_demands(struct resolver *resolver)
{
	const struct link *link = resolver->link;

	VEC_EACH (defsym, &link->defsyms)
		list_entry(resolver, defsym->name)->fixed = true;
	VEC_EACH (defsym, &link->defsyms)
		if (defsym->target && !refer(resolver, defsym->target, false, true))
			return false;
	VEC_EACH (demand, &link->demands)
		if (!refer(resolver, demand->name, false, true))
			return false;
	return true;
}

/* lld looks at --wrap only when all inputs have been read. */
static bool add_late_wraps(struct resolver *resolver)
{
	VEC_EACH (wrap, &resolver->link->wraps) {
		const struct name_state *entry = entry_of(resolver, wrap->name);

		if (!is_lld(resolver) || (!entry->listed && !entry->lazy))
			continue;
		if (!refer(resolver, wrap->wrapper, false, true) ||
		    (entry_of(resolver, wrap->real)->needed &&
		     !refer(resolver, wrap->name, false, true)))
			return false;
	}
	return true;
}

/* A defsym may name another, so each round settles at least one more. */
static bool settle_defsyms(struct resolver *resolver)
{
	const struct link *link = resolver->link;
	const struct link_defsym *open = nullptr;

	VEC_EACH (defsym, &link->defsyms)
		entry_of(resolver, defsym->name)->symbol = nullptr;
	for (size_t round = 0; round < link->defsyms.count; round++) {
		open = nullptr;
		VEC_EACH (defsym, &link->defsyms) {
			static const struct symbol zero = { .name = "", .home = HOME_ABSOLUTE };
			const struct symbol *base =
				defsym->target ? entry_of(resolver, defsym->target)->symbol : &zero;

			if (!base) {
				open = defsym;
				continue;
			}
			struct symbol *symbol = region_copy(resolver->region, base, sizeof(*base));
			symbol->value += defsym->offset;
			entry_of(resolver, defsym->name)->symbol = symbol;
		}
		if (!open)
			break;
	}
	const char **names = resolver->pool->model->names.items;
	return !open || diag_error(resolver->pool->diag, link->line->place,
	                           "%s: --defsym %s refers to '%s', which no object defines",
	                           link->program, names[open->name], names[open->target]);
}

/* The largest common symbol wins, with the strictest alignment that any asked for. */
static const struct symbol *realigned(struct resolver *resolver, const struct name_state *entry)
{
	const struct symbol *symbol = entry->symbol;

	if (!symbol || symbol->home != HOME_COMMON || symbol->piece->align >= entry->common_align)
		return symbol;
	struct piece *piece = model_piece(resolver->pool->model, symbol->piece->kind, "COMMON");
	struct symbol *copy = region_copy(resolver->region, symbol, sizeof(*symbol));
	piece->object = symbol->object;
	piece->size = symbol->piece->size;
	piece->align = entry->common_align;
	VEC_PUSH(resolver->region, &piece->symbols, copy);
	VEC_PUSH(resolver->region, &piece->parts, (struct part){ symbol->piece, 0 });
	copy->piece = piece;
	return copy;
}

/* lld gives the generated objects their say where their sources stood, but lays them out last. */
static void move_generated_last(struct resolver *resolver)
{
	struct resolution *result = resolver->result;
	typeof(result->members) moved = {};

	for (int generated = 0; generated < 2; generated++)
		VEC_EACH (member, &result->members)
			if (member->generated == generated)
				VEC_PUSH(resolver->region, &moved, *member);
	result->members = moved;
}

struct resolution *resolve_program(struct resolver *resolver, const struct link *link)
{
	struct resolution *result = REGION_NEW(resolver->region, struct resolution);

	resolver->round++;
	resolver->listed.count = 0;
	resolver->link = result->link = link;
	resolver->result = result;
	if (!add_demands(resolver) || !add_inputs(resolver) || !add_late_wraps(resolver))
		return result->needs_lto ? result : nullptr;
	if (link->optimised && is_lld(resolver))
		move_generated_last(resolver);
	VEC_EACH (name, &resolver->listed) {
		struct name_state *entry = entry_of(resolver, *name);

		entry->symbol = realigned(resolver, entry);
	}
	if (!settle_defsyms(resolver))
		return nullptr;
	VEC_RESERVE(resolver->region, &result->bindings, resolver->listed.count);
	VEC_EACH (name, &resolver->listed) {
		const struct name_state *entry = entry_of(resolver, *name);

		VEC_PUSH(resolver->region, &result->bindings,
		         (struct binding){ *name, entry->symbol, entry->needed,
		                           entry->wanted_outside_libc });
	}
	return result;
}

void resolve_dump(FILE *stream, const struct model *model, const struct resolution *resolution)
{
	fprintf(stream, "program %s\n", resolution->link->program);
	VEC_EACH (member, &resolution->members)
		fprintf(stream, "\t%s%s%s\n", member->object->name,
		        member->pulled_for ? "\tfor " : "", model->names.items[member->pulled_for]);
}
