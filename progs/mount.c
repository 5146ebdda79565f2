#include "lib/mounts.h"
#include "lib/volume.h"

#include <sys/mount.h>

#define PROPAGATION (MS_PRIVATE | MS_SHARED | MS_SLAVE | MS_UNBINDABLE)
#define ATIME (MS_NOATIME | MS_RELATIME | MS_STRICTATIME)
#define NO_SYMFOLLOW 256

struct request {
	unsigned long flags, propagation;
	struct buffer data; /* The options that are the file system's own. */
	bool loop;
	count_t offset;
};

static const struct flag {
	char name[14];
	bool clear;
	unsigned bits;
} known_flags[] = {
	{ "ro", false, MS_RDONLY },
	{ "rw", true, MS_RDONLY },
	{ "nosuid", false, MS_NOSUID },
	{ "nodev", false, MS_NODEV },
	{ "noexec", false, MS_NOEXEC },
	{ "noatime", false, MS_NOATIME },
	{ "nodiratime", false, MS_NODIRATIME },
	{ "nosymfollow", false, NO_SYMFOLLOW },
	{ "norelatime", true, MS_RELATIME },
	{ "nostrictatime", true, MS_STRICTATIME },
	{ "nolazytime", true, MS_LAZYTIME },
	{ "sync", false, MS_SYNCHRONOUS },
	{ "async", true, MS_SYNCHRONOUS },
	{ "dirsync", false, MS_DIRSYNC },
	{ "silent", false, MS_SILENT },
	{ "remount", false, MS_REMOUNT },
	{ "move", false, MS_MOVE },
	{ "bind", false, MS_BIND },
	{ "rbind", false, MS_BIND | MS_REC },
	{ "private", false, MS_PRIVATE },
	{ "rprivate", false, MS_PRIVATE | MS_REC },
	{ "shared", false, MS_SHARED },
	{ "rshared", false, MS_SHARED | MS_REC },
	{ "slave", false, MS_SLAVE },
	{ "rslave", false, MS_SLAVE | MS_REC },
	{ "unbindable", false, MS_UNBINDABLE },
	{ "runbindable", false, MS_UNBINDABLE | MS_REC },
	{ "user", false, MS_NOSUID | MS_NODEV | MS_NOEXEC },
	{ "users", false, MS_NOSUID | MS_NODEV | MS_NOEXEC },
};

static struct buffer given_options;

/* Each flag whose name starts with "no" is undone by the name without it. */
static bool apply_flag(struct request *request, const char *word)
{
	for (const struct flag *flag = known_flags; flag < known_flags + COUNT(known_flags);
	     flag++) {
		bool opposite = !strncmp(flag->name, "no", 2) && !strcmp(flag->name + 2, word);

		if (!opposite && strcmp(flag->name, word) != 0)
			continue;
		if (flag->bits & PROPAGATION)
			request->propagation = flag->bits;
		else if (flag->clear != opposite)
			request->flags &= ~(unsigned long)flag->bits;
		else
			request->flags =
				(request->flags & ~(flag->bits & ATIME ? ATIME : 0ul)) | flag->bits;
		return true;
	}
	return false;
}

static void apply_options(struct request *request, const char *options)
{
	struct buffer copy = { 0 };

	buffer_add_text(&copy, options);
	for (char *rest = copy.data, *word; (word = strsep(&rest, ","));) {
		if (!*word || apply_flag(request, word) || !strncasecmp(word, "x-", 2) ||
		    !strncmp(word, "comment=", 8) ||
		    list_has("defaults,auto,noauto,nofail,nouser,_netdev", word))
			continue;
		if (!strcmp(word, "loop")) {
			request->loop = true;
		} else if (!strncmp(word, "offset=", 7)) {
			request->loop = true;
			request->offset = size_or_die(word + 7);
		} else {
			buffer_add_text(&request->data, request->data.size ? "," : "");
			buffer_add_text(&request->data, word);
		}
	}
	buffer_free(&copy);
}

static void collect_option(int letter, char *value)
{
	const char *word = letter == 'o'   ? value
	                   : letter == 'r' ? "ro"
	                   : letter == 'w' ? "rw"
	                   : letter == 'B' ? "bind"
	                   : letter == 'R' ? "rbind"
	                   : letter == 'M' ? "move"
	                                   : "";

	buffer_add_text(&given_options, ",");
	buffer_add_text(&given_options, word);
}

/* The kernel's types that use a device, with commas between. */
static void load_types(struct buffer *types)
{
	struct buffer text = { 0 };

	buffer_add_text(types, "ext4");
	if (!file_load("/proc/filesystems", &text))
		buffer_add_text(types, ",ext2,xfs,btrfs,vfat,iso9660,squashfs");
	for (char *rest = text.data, *line; (line = strsep(&rest, "\n"));) {
		if (*line == '\t') {
			*line = ',';
			buffer_add_text(types, line);
		}
	}
	buffer_free(&text);
}

static bool mount_device(const char *source, const struct mount *entry,
                         const struct request *request)
{
	struct buffer types = { 0 };
	unsigned long flags = request->flags;
	bool guess = !strcmp(entry->type, "auto"), mounted = false;

	if (guess) {
		load_types(&types);
		flags |= MS_SILENT;
	} else {
		buffer_add_text(&types, entry->type);
	}
	for (char *rest = types.data, *type; !mounted && (type = strsep(&rest, ","));) {
		mounted = !mount(source, entry->target, type, flags, request->data.data);
		if (!mounted && (errno == EROFS || errno == EACCES) && !option['w']) {
			mounted = !mount(source, entry->target, type, flags | MS_RDONLY,
			                 request->data.data);
			if (mounted)
				notice("%s is write-protected, so mounted read-only",
				       entry->source);
		}
		if (errno != EINVAL && errno != ENODEV)
			break;
	}
	buffer_free(&types);
	if (mounted)
		return true;
	if (errno == ENODEV && !guess)
		return fail("%s: the kernel has no file system '%s'", entry->target, entry->type);
	if (errno == EINVAL || errno == ENODEV)
		return fail("%s on %s: wrong type, bad option or damaged file system; see dmesg",
		            entry->source, entry->target);
	return fail("%s on %s: %m", entry->source, entry->target);
}

static bool mount_new(const struct mount *entry, const struct request *request)
{
	char found[VOLUME_PATH_ROOM], looped[VOLUME_PATH_ROOM];
	const char *source = entry->source;
	struct stat st;

	if (volume_is_tag(source)) {
		if (!volume_find(source, found))
			return false;
		source = found;
	}
	if (!request->loop && (list_has("proc,sysfs,tmpfs,devtmpfs,devpts", entry->type) ||
	                       stat(source, &st) || !S_ISREG(st.st_mode)))
		return mount_device(source, entry, request);
	int loop = volume_attach(source, request->flags & MS_RDONLY, request->offset, looped);
	bool mounted = loop >= 0 && mount_device(looped, entry, request);
	input_close(loop);
	return mounted;
}

static bool change(const char *target, unsigned long flags, const char *data)
{
	if (!mount(NULL, target, NULL, flags, data))
		return true;
	return errno == EINVAL ? fail("%s: not a mount point, or a bad option", target)
	                       : fail_on(target);
}

/* A remount resets every flag it is not given, so it starts from the present ones. */
static bool remount(const char *path, const char *options)
{
	struct request request = { 0 };
	struct mounts live;

	mounts_load(MOUNTS_LIVE, &live);
	const struct mount *present = mounts_find(&live, path);
	if (present)
		apply_options(&request, present->options);
	buffer_free(&request.data);
	apply_options(&request, options);
	apply_options(&request, given_options.data);
	return change(present ? present->target : path, (request.flags & ~MS_REC) | MS_REMOUNT,
	              request.data.data);
}

static void mount_entry(const struct mount *entry)
{
	struct request request = { 0 };
	bool done;

	apply_options(&request, entry->options);
	apply_options(&request, given_options.data);
	if (request.flags & MS_REMOUNT) {
		done = remount(entry->target, entry->options);
	} else if (request.flags & (MS_BIND | MS_MOVE)) {
		done = !mount(entry->source, entry->target, NULL, request.flags, NULL) ||
		       fail("%s on %s: %m", entry->source, entry->target);
		/* The kernel ignores flags such as ro while it binds. */
		if (done && request.flags & ~(MS_BIND | MS_REC | MS_MOVE))
			done = remount(entry->target, entry->options);
	} else {
		done = !entry->source || mount_new(entry, &request);
	}
	if (done && request.propagation)
		done = change(entry->target, request.propagation, NULL);
	if (done && option['v'])
		out_format("mount: %s is mounted\n", entry->target);
	buffer_free(&request.data);
}

static void mount_all(const struct mounts *fstab)
{
	struct mounts live;

	mounts_load(MOUNTS_LIVE, &live);
	for (const struct mount *entry = fstab->items; entry < fstab->items + fstab->count;
	     entry++) {
		unsigned failures = failure_count;

		if (list_has(entry->options, "noauto") || !strcmp(entry->type, "swap") ||
		    !strcmp(entry->target, "/") || mounts_find(&live, entry->target) ||
		    !mounts_type_passes(entry->type, option_value['t']))
			continue;
		mount_entry(entry);
		if (list_has(entry->options, "nofail"))
			failure_count = failures;
	}
}

static void list_mounts(void)
{
	struct mounts live;

	if (!mounts_load(MOUNTS_LIVE, &live))
		die_on(MOUNTS_LIVE);
	for (const struct mount *entry = live.items; entry < live.items + live.count; entry++)
		if (mounts_type_passes(entry->type, option_value['t']))
			out_format("%s on %s type %s (%s)\n", entry->source, entry->target,
			           entry->type, entry->options);
}

static void mount_from_fstab(const char *name)
{
	const char *path = option['T'] ? option_value['T'] : "/etc/fstab";
	struct mounts fstab;

	if (!mounts_load(path, &fstab) && (errno != ENOENT || option['T']))
		die_on(path);
	if (!name) {
		mount_all(&fstab);
		return;
	}
	const struct mount *entry = mounts_find(&fstab, name);
	if (!entry)
		die("%s: not in %s", name, path);
	mount_entry(entry);
}

int main(int argc, char **argv)
{
	struct request given = { 0 };

	/* --make-private is -oprivate, and so on. */
	for (int i = 1; i < argc; i++)
		if (!strncmp(argv[i], "--make-", 7))
			argv[i] = memcpy(argv[i] + 5, "-o", 2);
	buffer_add_text(&given_options, "");
	option_hook = collect_option;
	argv = options_parse(argv, "a(all)B(bind)M(move)no:(options)R(rbind)rT:(fstab)t:(types)vw",
	                     "[-aBMnRrvw] [-t TYPE] [-o OPTIONS] [-T FSTAB] [[SOURCE] DIRECTORY]");
	apply_options(&given, given_options.data);
	int count =
		operands_expect(argv, option_last("BMoRrw") && !option['a'], option['a'] ? 0 : 2);
	failure_status = 32;
	if (count == 2)
		mount_entry(&(struct mount){ argv[0], argv[1],
		                             option['t'] ? option_value['t'] : "auto", "" });
	else if (count && (given.flags & MS_REMOUNT || (given.propagation && !given.flags)))
		mount_entry(&(struct mount){ NULL, argv[0], "", "" });
	else if (count || option['a'])
		mount_from_fstab(*argv);
	else
		list_mounts();
	return finish();
}
