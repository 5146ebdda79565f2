/*
 * All names share one file, and so its set-id bits and its capabilities. A program that is not
 * marked privileged must end up with the rights that it would have had from a plain file.
 */
#include "entry.h"

enum {
	SET_ID_BITS = 06000,
	O_PATH_CLOEXEC = 012000000,
	AT_EMPTY_PATH = 0x1000,
	STATX_MODE_AND_INODE = 0x102,
	PR_GET_SECUREBITS = 27,
	SECBIT_NOROOT = 1,
	PR_CAP_AMBIENT = 47,
	PR_CAP_AMBIENT_IS_SET = 1,
	CAPABILITY_VERSION_3 = 0x20080522,
};

struct status {
	unsigned before[7];
	unsigned short mode;
	unsigned long long inode, after[27];
};

static _Bool is_plain_file(long fd, const char *path, struct status *status)
{
	status->mode = SET_ID_BITS;
	status->inode = 0;
	return SYSCALL(SYS_STATX, fd, path, AT_EMPTY_PATH, STATX_MODE_AND_INODE, status) == 0 &&
	       !(status->mode & SET_ID_BITS);
}

/*
 * Differing ids may be the caller's own, and then a lone program would keep them. We believe that
 * only of a plain file that the kernel ran itself. Under an interpreter, /proc/self/exe is the
 * interpreter, though qemu-user makes it lead to us when it is opened.
 */
static _Bool ids_are_inherited(const struct auxiliary *aux)
{
	struct status named, opened;
	long fd = SYSCALL(SYS_OPENAT, AT_FDCWD, "/proc/self/exe", O_PATH_CLOEXEC);
	_Bool plain = is_plain_file(fd, "", &opened) &&
	              is_plain_file(AT_FDCWD, "/proc/self/exe", &named) &&
	              named.inode == opened.inode;

	SYSCALL(SYS_CLOSE, fd);
	/* The path is gone if it was a descriptor that closed at the exec. */
	if (aux->at[AT_EXECFN] && !is_plain_file(AT_FDCWD, AT(char, *aux->at[AT_EXECFN]), &named) &&
	    named.inode)
		return 0;
	return plain;
}

/* From a plain file, root gets all capabilities and anyone else only the ambient ones. */
static _Bool drop_capabilities(word uid, word euid)
{
	struct {
		unsigned version, pid;
	} header = { CAPABILITY_VERSION_3, 0 };
	struct {
		unsigned effective, permitted, inheritable;
	} sets[2];
	_Bool is_root =
		(uid == 0 || euid == 0) && !(SYSCALL(SYS_PRCTL, PR_GET_SECUREBITS) & SECBIT_NOROOT);
	_Bool differs = 0;

	for (int half = 0; half < 2; half++)
		sets[half].effective = sets[half].permitted = sets[half].inheritable = 0;
	if (SYSCALL(SYS_CAPGET, &header, sets) != 0)
		return 0;
	for (int half = 0; half < 2; half++) {
		unsigned permitted = sets[half].permitted,
			 effective = is_root && euid == 0 ? permitted : 0;

		for (unsigned bit = 0; bit < 32; bit++)
			if ((permitted & ~effective) >> bit & 1 &&
			    SYSCALL(SYS_PRCTL, PR_CAP_AMBIENT, PR_CAP_AMBIENT_IS_SET,
			            32 * half + bit) == 1)
				effective |= 1U << bit;
		permitted = is_root ? permitted : effective;
		differs |= permitted != sets[half].permitted || effective != sets[half].effective;
		sets[half].permitted = permitted;
		sets[half].effective = effective;
	}
	return !differs || SYSCALL(SYS_CAPSET, &header, sets) == 0;
}

COLD void crunch_drop_privileges(const struct auxiliary *aux)
{
	word uid = *aux->at[AT_UID], gid = *aux->at[AT_GID];

	if ((uid != *aux->at[AT_EUID] || gid != *aux->at[AT_EGID]) && !ids_are_inherited(aux)) {
		if (SYSCALL(SYS_SETRESGID, gid, gid, gid) != 0 ||
		    SYSCALL(SYS_SETRESUID, uid, uid, uid) != 0)
			crunch_give_up("drop set-uid and set-gid privileges");
		*aux->at[AT_EUID] = uid;
		*aux->at[AT_EGID] = gid;
	}
	/* With some securebits, changing ids leaves the capabilities as they were. */
	if (!drop_capabilities(uid, *aux->at[AT_EUID]))
		crunch_give_up("drop the file's capabilities");
}
