/*
 * System calls and the ELF types for code that cannot use libc, with no system header. With
 * machine.S, this is all of the runtime that depends on the machine.
 */
#pragma once

typedef __UINTPTR_TYPE__ word;

#define HIDDEN __attribute__((visibility("hidden")))
#define COLD __attribute__((cold, noinline))
#define NORETURN __attribute__((noreturn))

/* clang-format off */
#if defined(__x86_64__)
enum { SYS_WRITE = 1, SYS_CLOSE = 3, SYS_MMAP = 9, SYS_MPROTECT = 10, SYS_BRK = 12, SYS_GETPID = 39,
       SYS_KILL = 62, SYS_SETRESUID = 117, SYS_SETRESGID = 119, SYS_CAPGET = 125, SYS_CAPSET = 126,
       SYS_PRCTL = 157, SYS_EXIT = 231, SYS_OPENAT = 257, SYS_READLINKAT = 267, SYS_STATX = 332,
       SYS_READ = 0, SYS_MADVISE = 28 };
enum { IRELATIVE = 37 };
#define RELOCS_HAVE_ADDENDS 1
#elif defined(__arm__)
enum { SYS_WRITE = 4, SYS_CLOSE = 6, SYS_GETPID = 20, SYS_KILL = 37, SYS_BRK = 45,
       SYS_MPROTECT = 125, SYS_PRCTL = 172, SYS_CAPGET = 184, SYS_CAPSET = 185, SYS_MMAP = 192,
       SYS_SETRESUID = 208, SYS_SETRESGID = 210, SYS_EXIT = 248, SYS_OPENAT = 322,
       SYS_READLINKAT = 332, SYS_STATX = 397, SYS_READ = 3, SYS_MADVISE = 220 };
enum { IRELATIVE = 160 };
#define RELOCS_HAVE_ADDENDS 0
#elif defined(__aarch64__) || defined(__riscv)
enum { SYS_OPENAT = 56, SYS_CLOSE = 57, SYS_WRITE = 64, SYS_READLINKAT = 78, SYS_CAPGET = 90,
       SYS_CAPSET = 91, SYS_EXIT = 94, SYS_KILL = 129, SYS_SETRESUID = 147, SYS_SETRESGID = 149,
       SYS_PRCTL = 167, SYS_GETPID = 172, SYS_BRK = 214, SYS_MMAP = 222, SYS_MPROTECT = 226,
       SYS_STATX = 291, SYS_READ = 63, SYS_MADVISE = 233 };
#ifdef __aarch64__
enum { IRELATIVE = 1032 };
#else
enum { IRELATIVE = 58 };
#endif
#define RELOCS_HAVE_ADDENDS 1
#else
#error "crunchgen supports x86-64, aarch64, arm and riscv64"
#endif

enum { AT_NULL = 0, AT_PHDR = 3, AT_PHNUM = 5, AT_PAGESZ = 6, AT_UID = 11, AT_EUID = 12,
       AT_GID = 13, AT_EGID = 14, AT_SECURE = 23, AT_EXECFN = 31, AT_LIMIT = 32, AT_FDCWD = -100 };
enum { PROT_READ_WRITE = 3, MAP_PRIVATE_ANONYMOUS = 0x22 };
enum { PT_LOAD = 1, PT_TLS = 7, PT_GNU_STACK = 0x6474e551, PT_GNU_RELRO = 0x6474e552 };
enum { PF_X = 1, PF_R = 4 };
/* clang-format on */

struct file_header {
	unsigned char before[24];
	word entry, table_offset, sections_offset;
	unsigned flags;
	unsigned short size, table_entry_size, table_count, after[3];
};

struct program_header {
	unsigned type;
#if __SIZEOF_POINTER__ == 8
	unsigned flags;
	word offset, address, physical, file_size, size;
#else
	word offset, address, physical, file_size, size;
	unsigned flags;
#endif
	word align;
};

/* In machine.S. A failed call returns a negated errno value. */
HIDDEN long crunch_syscall(word a, word b, word c, word d, word e, word f, word number);
/* Starts a program as the kernel would; finish is what a dynamic loader gave us. */
HIDDEN NORETURN void crunch_jump(word *stack, word entry, word finish);

#define SYSCALL_6(number, a, b, c, d, e, f, ...)                                                   \
	crunch_syscall((word)(a), (word)(b), (word)(c), (word)(d), (word)(e), (word)(f), number)
#define SYSCALL(...) SYSCALL_6(__VA_ARGS__, 0, 0, 0, 0, 0, 0)

/* In say.c: writes the strings, up to a null pointer. False if that fails. */
HIDDEN _Bool crunch_write(int fd, const char *const *parts);
#define WRITE(fd, ...) crunch_write(fd, (const char *const[]){ __VA_ARGS__, 0 })
HIDDEN NORETURN void crunch_exit(int status);

/* An atomic swap. On aarch64 a compiler would call libgcc for this, which the program may not have
 * linked. */
static inline unsigned exchange(unsigned *place, unsigned value)
{
#ifdef __aarch64__
	unsigned old, failed;

	__asm__ volatile("1: ldaxr %w0, %2; stxr %w1, %w3, %2; cbnz %w1, 1b"
	                 : "=&r"(old), "=&r"(failed), "+Q"(*place)
	                 : "r"(value)
	                 : "memory");
	return old;
#elif __GCC_ATOMIC_INT_LOCK_FREE < 2
	/* ARM before v6 has no atomic instructions, and so the arena never opens. */
	return value;
#else
	return __atomic_exchange_n(place, value, __ATOMIC_ACQUIRE);
#endif
}

static inline word text_length(const char *text)
{
	word length = 0;

	while (text[length])
		length++;
	return length;
}
