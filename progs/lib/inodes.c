#include "inodes.h"

struct inode_slot {
	dev_t device;
	ino_t inode;
	void *value;
};

static struct inode_slot *slot_for(const struct inodes *table, dev_t device, ino_t inode)
{
	for (size_t at = (inode + device) * 0x9e3779b97f4a7c15ull >> 32;; at++) {
		struct inode_slot *slot = &table->slots[at & (table->room - 1)];

		if (!slot->value || (slot->inode == inode && slot->device == device))
			return slot;
	}
}

void *inodes_get(const struct inodes *table, const struct stat *st)
{
	return table->room ? slot_for(table, st->st_dev, st->st_ino)->value : NULL;
}

void inodes_put(struct inodes *table, const struct stat *st, void *value)
{
	if (2 * table->count >= table->room) {
		struct inodes old = *table;

		table->room = old.room ? 2 * old.room : 16;
		table->slots = allocate(table->room * sizeof *table->slots);
		for (size_t i = 0; i < old.room; i++)
			if (old.slots[i].value)
				*slot_for(table, old.slots[i].device, old.slots[i].inode) =
					old.slots[i];
		free(old.slots);
	}
	struct inode_slot *slot = slot_for(table, st->st_dev, st->st_ino);
	table->count += !slot->value;
	*slot = (struct inode_slot){ st->st_dev, st->st_ino, value };
}
