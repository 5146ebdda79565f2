#include "elf/machine.h"

#include "base/arena.h"

#include <elf.h>

static const struct machine machines[] = {
	{ .name = "x86-64",
	  .number = EM_X86_64,
	  .word = 8,
	  .rela = true,
	  .tls_below = true,
	  .stack_executes = true,
	  .page = 4096,
	  .absolute_word = R_X86_64_64,
	  .absolute_32 = R_X86_64_32,
	  .relative_32 = R_X86_64_PC32 },
	{ .name = "aarch64",
	  .number = EM_AARCH64,
	  .word = 8,
	  .rela = true,
	  .marks_data = true,
	  .page = 65536,
	  .absolute_word = R_AARCH64_ABS64,
	  .absolute_32 = R_AARCH64_ABS32,
	  .relative_32 = R_AARCH64_PREL32 },
	{ .name = "arm",
	  .number = EM_ARM,
	  .word = 4,
	  .marks_data = true,
	  .stack_executes = true,
	  .page = 4096,
	  .absolute_word = R_ARM_ABS32,
	  .absolute_32 = R_ARM_ABS32,
	  .relative_32 = R_ARM_REL32 },
	{ .name = "riscv64",
	  .number = EM_RISCV,
	  .word = 8,
	  .rela = true,
	  .page = 4096,
	  .absolute_word = R_RISCV_64,
	  .absolute_32 = R_RISCV_32,
	  .relative_32 = R_RISCV_32_PCREL },
};

const struct machine *machine_find(unsigned number, unsigned word, bool big_endian)
{
	for (size_t i = 0; i < COUNT_OF(machines); i++)
		if (machines[i].number == number && machines[i].word == word && !big_endian)
			return &machines[i];
	return nullptr;
}

/*
 * No relocation type means "branch" on x86-64, but the opcode before the field does: call, jmp or
 * a conditional jump. An operand relative to %rip has a ModRM byte there, which is none of these.
 */
static enum reloc_role x86_64_role(uint32_t type, const uint8_t *code, uint64_t offset)
{
	if (type == R_X86_64_TLSGD || type == R_X86_64_TLSLD)
		return RELOC_TLS_REQUEST;
	if (!code || offset == 0)
		return RELOC_ADDRESS;
	unsigned last = code[offset - 1], before = offset > 1 ? code[offset - 2] : 0;
	bool direct = last == 0xe8 || last == 0xe9 || (before == 0x0f && last >> 4 == 8);
	bool through_got = before == 0xff && (last == 0x15 || last == 0x25);

	if (type == R_X86_64_PLT32 || type == R_X86_64_PC32)
		return direct ? RELOC_BRANCH : RELOC_ADDRESS;
	return type == R_X86_64_GOTPCRELX && through_got ? RELOC_BRANCH : RELOC_ADDRESS;
}

enum reloc_role machine_role(const struct machine *machine, uint32_t type, const uint8_t *code,
                             uint64_t offset)
{
	bool branch;

	switch (machine->number) {
	case EM_X86_64:
		return x86_64_role(type, code, offset);
	case EM_AARCH64:
		branch = type == R_AARCH64_CALL26 || type == R_AARCH64_JUMP26;
		break;
	case EM_ARM:
		/* R_ARM_THM_PC22 is the older name of R_ARM_THM_CALL. */
		branch = type == R_ARM_CALL || type == R_ARM_JUMP24 || type == R_ARM_THM_PC22 ||
		         type == R_ARM_THM_JUMP24;
		break;
	default:
		if (type == R_RISCV_RELAX || type == R_RISCV_ALIGN)
			return RELOC_HINT;
		branch = type == R_RISCV_CALL || type == R_RISCV_CALL_PLT;
	}
	return branch ? RELOC_BRANCH : RELOC_ADDRESS;
}

bool machine_may_point_into(const struct machine *machine, const uint8_t *code, uint64_t size)
{
	enum {
		X86_LEA = 0x8d,
		X86_RIP_MASK = 0xc7,
		X86_RIP = 0x05,
		ARM64_ADR_MASK = 0x9f,
		ARM64_ADR = 0x10
	};

	if (machine->number == EM_AARCH64) {
		for (uint64_t at = 3; at < size; at += 4)
			if ((code[at] & ARM64_ADR_MASK) == ARM64_ADR)
				return true;
		return false;
	}
	/* A displacement that awaits a relocation is zero. */
	for (uint64_t at = 0; machine->number == EM_X86_64 && at + 6 <= size; at++)
		if (code[at] == X86_LEA && (code[at + 1] & X86_RIP_MASK) == X86_RIP &&
		    (code[at + 2] | code[at + 3] | code[at + 4] | code[at + 5]))
			return true;
	return machine->number != EM_X86_64;
}

bool machine_branches_to_symbol(const struct machine *machine, int64_t addend)
{
	return addend == (machine->number == EM_X86_64 ? -4 : 0);
}
