#include "trace/control.h"

#include <elf.h>
#include <linux/audit.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* Each register's place among the words of NT_PRSTATUS, and two instructions. */
static const struct {
	uint32_t arch;
	int pc, number, arguments[3];
	uint32_t system_call, trap;
} cpu = {
#if defined __x86_64__ && !defined __ILP32__
	AUDIT_ARCH_X86_64, 16, 10, { 14, 13, 12 }, 0x050f, 0xcc
#elif defined __aarch64__ && defined __AARCH64EL__
	AUDIT_ARCH_AARCH64, 32, 8, { 0, 1, 2 }, 0xd4000001, 0xd4200000
#else
	0
#endif
};

struct registers {
	uint64_t words[64];
	size_t size;
};

static struct registers get_registers(const struct tracee *tracee)
{
	struct registers registers = {};
	struct iovec place = { registers.words, sizeof(registers.words) };

	ptrace(PTRACE_GETREGSET, tracee->pid, NT_PRSTATUS, &place);
	registers.size = place.iov_len;
	return registers;
}

static void set_registers(const struct tracee *tracee, struct registers registers)
{
	ptrace(PTRACE_SETREGSET, tracee->pid, NT_PRSTATUS,
	       &(struct iovec){ registers.words, registers.size });
}

bool control_is_possible(const struct tracee *tracee)
{
	return cpu.arch && tracee->call.arch == cpu.arch;
}

/* The instruction at the tracee's pc must be a system call. */
static bool advise(struct tracee *tracee, struct registers registers, uint64_t address,
                   uint64_t size, int advice)
{
	registers.words[cpu.number] = SYS_madvise;
	registers.words[cpu.arguments[0]] = address;
	registers.words[cpu.arguments[1]] = size;
	registers.words[cpu.arguments[2]] = advice;
	set_registers(tracee, registers);
	if (tracee_next(tracee) != AT_CALL)
		return false;
	return tracee_next(tracee) == AT_RETURN && tracee->call.exit.rval == 0;
}

/*
 * Reading the code before patching it would map its whole window. So the patch is written blind,
 * and undone by dropping the private copy of the page that writing made.
 */
bool control_split_pages(struct tracee *tracee, uint64_t start, uint64_t end)
{
	struct registers saved = get_registers(tracee);
	uint64_t page = sysconf(_SC_PAGESIZE), pc = saved.words[cpu.pc];
	bool ok = ptrace(PTRACE_POKETEXT, tracee->pid, pc, (long)cpu.system_call) == 0;

	/* Any harmless flag on every other page keeps neighbours from being one mapping. */
	for (uint64_t address = start; ok && address < end; address += 2 * page)
		ok = advise(tracee, saved, address, page, MADV_DONTDUMP);
	ok = ok && advise(tracee, saved, pc - pc % page, pc % page + sizeof(long), MADV_DONTNEED);
	set_registers(tracee, saved);
	return ok || diag_error(tracee->diag, NOWHERE, "cannot watch single pages of '%s'",
	                        subject_label(tracee->region, tracee->subject));
}

struct breakpoint control_set_breakpoint(struct tracee *tracee, uint64_t address)
{
	struct breakpoint breakpoint = { address,
		                         ptrace(PTRACE_PEEKTEXT, tracee->pid, address, 0) };
	long word = breakpoint.saved;

	memcpy(&word, &cpu.trap, sizeof(cpu.trap));
	ptrace(PTRACE_POKETEXT, tracee->pid, address, word);
	tracee->expects_trap = true;
	return breakpoint;
}

void control_remove_breakpoint(struct tracee *tracee, struct breakpoint breakpoint)
{
	struct registers registers = get_registers(tracee);

	ptrace(PTRACE_POKETEXT, tracee->pid, breakpoint.address, breakpoint.saved);
	registers.words[cpu.pc] = breakpoint.address;
	set_registers(tracee, registers);
	tracee->expects_trap = false;
}
