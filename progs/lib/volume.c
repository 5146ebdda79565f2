#include "volume.h"
#include "trail.h"

#include <strings.h>
#include <sys/ioctl.h>

/* From <linux/loop.h>, which musl-gcc does not see. */
enum {
	LOOP_SET_FD = 0x4c00,
	LOOP_CLR_FD = 0x4c01,
	LOOP_SET_STATUS64 = 0x4c04,
	LOOP_GET_STATUS64 = 0x4c05,
	LOOP_CTL_GET_FREE = 0x4c82,
	LO_FLAGS_AUTOCLEAR = 4,
};

struct loop_info {
	uint64_t device, inode, rdevice, offset, size_limit;
	uint32_t number, encrypt_type, encrypt_key_size, flags;
	char file_name[64], crypt_name[64], encrypt_key[32];
	uint64_t init[2];
};

static const struct superblock {
	unsigned start;
	char magic[9];
	unsigned short magic_at, uuid_at, label_at, label_size;
} superblocks[] = {
	{ 1024, "\x53\xef", 56, 104, 120, 16 },
	{ 0, "XFSB", 0, 32, 108, 12 },
	{ 65536, "_BHRfS_M", 64, 32, 299, 256 },
};

bool volume_is_tag(const char *source)
{
	source += strncmp(source, "PART", 4) ? 0 : 4;
	return !strncmp(source, "UUID=", 5) || !strncmp(source, "LABEL=", 6);
}

static bool has_tag(int fd, bool by_uuid, const char *value)
{
	for (const struct superblock *kind = superblocks; kind < superblocks + COUNT(superblocks);
	     kind++) {
		char block[1024], uuid[40], *end = uuid;

		if (pread(fd, block, sizeof block, kind->start) != sizeof block ||
		    memcmp(block + kind->magic_at, kind->magic, strlen(kind->magic)) != 0)
			continue;
		for (int i = 0; i < 16; i++)
			end += snprintf(end, 4, i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x",
			                (unsigned char)block[kind->uuid_at + i]);
		block[kind->label_at + kind->label_size] = '\0';
		return by_uuid ? !strcasecmp(uuid, value) : !strcmp(block + kind->label_at, value);
	}
	return false;
}

/* Opens each device of /dev whose name starts with `prefix`, and counts those that `fits` takes. */
static int find_devices(const char *prefix, bool (*fits)(int fd, const void *), const void *wanted,
                        char path[VOLUME_PATH_ROOM])
{
	struct buffer listing = { 0 };
	int dir = open("/dev", O_RDONLY | O_DIRECTORY), found = 0;
	size_t offset = 0;

	if (dir < 0)
		return 0;
	listing_load(dir, &listing);
	for (const struct listed *listed; (listed = listing_next(&listing, &offset));) {
		if (listed->type != DT_BLK || strncmp(listed->name, prefix, strlen(prefix)) != 0)
			continue;
		int fd = openat(dir, listed->name, O_RDONLY | O_NONBLOCK);
		if (fd >= 0 && fits(fd, wanted) && !found++)
			snprintf(path, VOLUME_PATH_ROOM, "/dev/%s", listed->name);
		input_close(fd);
	}
	input_close(dir);
	buffer_free(&listing);
	return found;
}

struct tag {
	bool by_uuid;
	char value[257];
};

static bool fits_tag(int fd, const void *wanted)
{
	const struct tag *tag = wanted;

	return has_tag(fd, tag->by_uuid, tag->value);
}

bool volume_find(const char *tag, char path[VOLUME_PATH_ROOM])
{
	struct tag wanted = { .by_uuid = tag[0] == 'U' || tag[4] == 'U' };
	const char *value = strchr(tag, '=') + 1;

	value += *value == '"';
	snprintf(wanted.value, sizeof wanted.value, "%.*s", (int)strcspn(value, "\""), value);
	snprintf(path, VOLUME_PATH_ROOM, "/dev/disk/by-%s%s/%s", *tag == 'P' ? "part" : "",
	         wanted.by_uuid ? "uuid" : "label", wanted.value);
	int found = !*wanted.value        ? 0
	            : !access(path, F_OK) ? 1
	            : *tag == 'P'         ? 0
	                                  : find_devices("", fits_tag, &wanted, path);
	return found == 1 ||
	       fail("%s: %s", tag,
	            found ? "more than one device has it; name one" : "no such device");
}

static bool fits_loop(int fd, const void *wanted)
{
	const struct loop_info *same = wanted;
	struct loop_info info;

	return !ioctl(fd, LOOP_GET_STATUS64, &info) && info.device == same->device &&
	       info.inode == same->inode && info.offset == same->offset;
}

static int attach_free(int file, const struct loop_info *info, char path[VOLUME_PATH_ROOM])
{
	snprintf(path, VOLUME_PATH_ROOM, "/dev/loop-control");
	int control = open(path, O_RDWR), loop = -1;

	/* Another process may take the free device first. */
	for (int tries = 0; control >= 0 && loop < 0 && tries < 16; tries++) {
		int number = ioctl(control, LOOP_CTL_GET_FREE);

		if (number < 0)
			break;
		snprintf(path, VOLUME_PATH_ROOM, "/dev/loop%d", number);
		loop = output_open(AT_FDCWD, path, O_RDWR, 0);
		if (loop < 0)
			break;
		bool attached = !ioctl(loop, LOOP_SET_FD, file);
		if (attached && !ioctl(loop, LOOP_SET_STATUS64, info))
			break;
		if (attached)
			ioctl(loop, LOOP_CLR_FD, 0);
		close(loop);
		loop = -1;
	}
	input_close(control);
	return loop;
}

int volume_attach(const char *file, bool read_only, count_t offset, char path[VOLUME_PATH_ROOM])
{
	struct loop_info info = { .offset = offset, .flags = LO_FLAGS_AUTOCLEAR };
	int fd = read_only ? -1 : output_open(AT_FDCWD, file, O_RDWR, 0);
	struct stat st;

	if (fd < 0)
		fd = open(file, O_RDONLY);
	if (fd < 0 || fstat(fd, &st)) {
		fail_on(file);
		return -1;
	}
	info.device = st.st_dev;
	info.inode = st.st_ino;
	snprintf(info.file_name, sizeof info.file_name, "%s", file);
	/* Two devices on one file would be two mounts that corrupt each other. */
	int loop = find_devices("loop", fits_loop, &info, path) ? open(path, O_RDONLY)
	                                                        : attach_free(fd, &info, path);
	if (loop < 0)
		fail("%s: cannot attach to %s: %m", file, path);
	close(fd);
	return loop;
}
