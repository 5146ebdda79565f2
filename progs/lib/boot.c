#include "boot.h"
#include "walk.h"

#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/statfs.h>

static dev_t old_root;

int boot_power_command(int signal)
{
	return signal == SIGNAL_HALT       ? (int)RB_HALT_SYSTEM
	       : signal == SIGNAL_POWEROFF ? (int)RB_POWER_OFF
	                                   : (int)RB_AUTOBOOT;
}

bool boot_in_initramfs(void)
{
	const uint32_t ramfs = 0x858458f6, tmpfs = 0x01021994;
	struct statfs fs;

	return !statfs("/", &fs) && ((uint32_t)fs.f_type == ramfs || (uint32_t)fs.f_type == tmpfs);
}

bool boot_is_mounted(const char *path)
{
	struct stat root, here, above;
	int dir = open(path, O_PATH | O_DIRECTORY);
	bool mounted = dir >= 0 && !stat("/", &root) && !fstat(dir, &here) &&
	               !fstatat(dir, "..", &above, 0) && here.st_dev != root.st_dev &&
	               here.st_dev != above.st_dev;

	if (dir >= 0)
		close(dir);
	return mounted;
}

static bool delete_old(struct visit *file)
{
	bool folder = S_ISDIR(file->st.st_mode);

	if (!file->depth && !file->leaving)
		old_root = file->st.st_dev;
	if (file->st.st_dev != old_root)
		return false;
	if (!folder || file->leaving)
		unlinkat(file->dir, file->name, folder ? AT_REMOVEDIR : 0);
	return true;
}

void boot_switch_root(char **operands)
{
	static const char carried[][6] = { "/dev", "/proc", "/sys", "/run" };
	int old = open("/", O_RDONLY | O_CLOEXEC);
	bool in_memory = boot_in_initramfs();

	if (old < 0 || chdir(operands[0])) {
		fail_on(operands[0]);
		return;
	}
	for (size_t i = 0; i < COUNT(carried); i++)
		if (boot_is_mounted(carried[i]) &&
		    mount(carried[i], carried[i] + 1, NULL, MS_MOVE, NULL))
			umount2(carried[i], MNT_DETACH);
	if (mount(".", "/", NULL, MS_MOVE, NULL) || chroot(".")) {
		fail("cannot make %s the root: %m", operands[0]);
		return;
	}
	/* Last, so that a failure above leaves the rescue in place. */
	if (in_memory && !fchdir(old))
		walk(".", WALK_RECURSE | WALK_SILENT, delete_old);
	if (!chdir("/"))
		execv(operands[1], operands + 1);
	fail_on(operands[1]);
}
