/* Finding the block device that mount is to use. */
#ifndef PROGS_VOLUME_H
#define PROGS_VOLUME_H

#include "prog.h"

enum { VOLUME_PATH_ROOM = 320 };

/* Whether the source is given as UUID=, LABEL=, PARTUUID= or PARTLABEL=. */
bool volume_is_tag(const char *source);
/*
 * Finds the device for a tag, by udev's links or else in the superblocks of ext2/3/4, XFS and
 * Btrfs. Reports a failure, which includes two devices with the same tag.
 */
bool volume_find(const char *tag, char path[VOLUME_PATH_ROOM]);
/*
 * Attaches a file to a free loop device, which goes away when it is neither open nor mounted.
 * Returns its descriptor, or reports a failure and returns -1.
 */
int volume_attach(const char *file, bool read_only, count_t offset, char path[VOLUME_PATH_ROOM]);

#endif
