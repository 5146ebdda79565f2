#include "elf/machine.h"

#include <elf.h>
#include <string.h>

#define TYPES(...) (const uint16_t[]){ __VA_ARGS__, 0 }
#define PORTS(...)                                                                                 \
	(const struct musl_port[])                                                                 \
	{                                                                                          \
		__VA_ARGS__,                                                                       \
		{                                                                                  \
		}                                                                                  \
	}

/* Newer than Debian's <elf.h>. */
enum {
	X86_64_CODE_4_GOTPCRELX = 43,
	X86_64_CODE_5_GOTPCRELX = 46,
	X86_64_CODE_6_GOTPCRELX = 49,
	X86_64_CODE_6_TLSDESC = 51,
	X86_64_LARGE_COMMON = 0xff02,
	X86_64_LARGE_SECTION = 0x10000000,
	AARCH64_GOTPCREL32 = 315,
	AARCH64_ATTRIBUTES = 0x70000003,
	RISCV_GOT32_PCREL = 41,
	RISCV_PLT32 = 59,
	RISCV_TLSDESC_CALL = 65,
};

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

/*
 * An X type lets the linker rewrite the instruction. Assemblers have come to mark more instructions
 * so, and GNU ld 2.40 takes a marked push for a call. Only the original ones keep their mark: call,
 * jmp, mov, test, and the eight arithmetic operations.
 */
static uint32_t x86_64_portable_type(uint32_t type, const uint8_t *code, uint64_t offset)
{
	if (type == X86_64_CODE_4_GOTPCRELX || type == X86_64_CODE_5_GOTPCRELX ||
	    type == X86_64_CODE_6_GOTPCRELX)
		return R_X86_64_GOTPCREL;
	if (type != R_X86_64_GOTPCRELX && type != R_X86_64_REX_GOTPCRELX)
		return type;
	unsigned opcode = code && offset > 1 ? code[offset - 2] : 0;
	bool escaped = opcode && offset > 3 && code[offset - 4] == 0x0f && code[offset - 3] == 0x38;
	bool original = opcode == 0xff ? code[offset - 1] == 0x15 || code[offset - 1] == 0x25
	                               : opcode == 0x8b || opcode == 0x85 || (opcode & 0xc7) == 3;
	return original && !escaped ? type : R_X86_64_GOTPCREL;
}

/* A lea relative to %rip. A displacement that awaits a relocation is zero. */
static bool x86_64_may_point_into(const uint8_t *code, uint64_t size)
{
	for (uint64_t at = 0; at + 6 <= size; at++)
		if (code[at] == 0x8d && (code[at + 1] & 0xc7) == 5 &&
		    (code[at + 2] | code[at + 3] | code[at + 4] | code[at + 5]))
			return true;
	return false;
}

static const char *x86_64_baseline(uint32_t, unsigned)
{
	return "-march=x86-64 -mgeneral-regs-only";
}

/* An adr instruction. */
static bool aarch64_may_point_into(const uint8_t *code, uint64_t size)
{
	for (uint64_t at = 3; at < size; at += 4)
		if ((code[at] & 0x9f) == 0x10)
			return true;
	return false;
}

static const char *aarch64_baseline(uint32_t, unsigned)
{
	return "-march=armv8-a -mgeneral-regs-only";
}

/* Tag_CPU_arch. Only strings come before it among the attributes, as they are sorted by tag. */
static unsigned arm_level(uint32_t, const uint8_t *attributes, size_t size)
{
	enum { FIRST_TAG = 16, CPU_ARCH = 6 };
	size_t at = FIRST_TAG;

	if (size < FIRST_TAG || memcmp(attributes + 5, "aeabi", 6) != 0)
		return 0;
	while (at < size && (attributes[at] < CPU_ARCH || attributes[at] == 67))
		at += strnlen((const char *)attributes + at, size - at) + 1;
	return at + 1 < size && attributes[at] == CPU_ARCH ? attributes[at + 1] : 0;
}

static const char *arm_baseline(uint32_t, unsigned level)
{
	enum { V6 = 6, V7 = 10 };

	return level >= V7   ? "-march=armv7 -mthumb -mfpu=vfpv3-d16"
	       : level >= V6 ? "-march=armv6 -marm -mfpu=vfp"
	                     : "-march=armv4t -marm -mfpu=vfp";
}

static unsigned riscv_level(uint32_t flags, const uint8_t *, size_t)
{
	return flags & EF_RISCV_RVC;
}

static const char *riscv_baseline(uint32_t flags, unsigned compressed)
{
	if (flags & EF_RISCV_FLOAT_ABI)
		return compressed ? "-march=rv64imafdc" : "-march=rv64imafd";
	return compressed ? "-march=rv64imac" : "-march=rv64ima";
}

/* Left out of what is understood are the types for dynamic loaders, and those of a symbol's size.
 */
const struct machine machines[] = {
	{
		.name = "x86-64",
		.number = EM_X86_64,
		.word = 8,
		.rela = true,
		.tls_below = true,
		.stack_executes = true,
		.code_fill = 0x90,
		.branch_addend = -4,
		.page = 4096,
		.frames_type = SHT_X86_64_UNWIND,
		.large_section = X86_64_LARGE_SECTION,
		.large_common = X86_64_LARGE_COMMON,
		.absolute_word = R_X86_64_64,
		.absolute_32 = R_X86_64_32,
		.relative_32 = R_X86_64_PC32,
		.understood =
			TYPES(R_X86_64_64, R_X86_64_PLT32, R_X86_64_GOTPCREL, R_X86_64_PC8,
	                      R_X86_64_DTPOFF64, R_X86_64_PLTOFF64, R_X86_64_GOTPC32_TLSDESC,
	                      R_X86_64_TLSDESC_CALL, R_X86_64_GOTPCRELX, X86_64_CODE_6_TLSDESC),
		.role = x86_64_role,
		.portable_type = x86_64_portable_type,
		.may_point_into = x86_64_may_point_into,
		.baseline = x86_64_baseline,
		.musl_ports =
			PORTS({ { "__x86_64__", "__LP64__" }, "amd64", "x86_64", "", "x86_64" }),
	},
	{
		.name = "aarch64",
		.number = EM_AARCH64,
		.word = 8,
		.rela = true,
		.marks_data = true,
		.page = 65536,
		.attributes_type = AARCH64_ATTRIBUTES,
		.absolute_word = R_AARCH64_ABS64,
		.absolute_32 = R_AARCH64_ABS32,
		.relative_32 = R_AARCH64_PREL32,
		.understood = TYPES(R_AARCH64_ABS64, AARCH64_GOTPCREL32, R_AARCH64_TLSGD_ADR_PREL21,
	                            R_AARCH64_TLSLD_LDST128_DTPREL_LO12_NC, R_AARCH64_TLS_DTPREL,
	                            R_AARCH64_TLS_DTPREL),
		.branches = TYPES(R_AARCH64_CALL26, R_AARCH64_JUMP26),
		.may_point_into = aarch64_may_point_into,
		.baseline = aarch64_baseline,
		.musl_ports = PORTS(
			{ { "__AARCH64EL__", "__LP64__" }, "arm64", "aarch64", "", "aarch64" }),
	},
	{
		.name = "arm",
		.number = EM_ARM,
		.word = 4,
		.marks_data = true,
		.stack_executes = true,
		.page = 4096,
		.abi_flags = EF_ARM_ABI_FLOAT_HARD | EF_ARM_ABI_FLOAT_SOFT,
		.exidx_type = SHT_ARM_EXIDX,
		.attributes_type = SHT_ARM_ATTRIBUTES,
		.absolute_word = R_ARM_ABS32,
		.absolute_32 = R_ARM_ABS32,
		.relative_32 = R_ARM_REL32,
		.exidx_offset = R_ARM_PREL31,
		.understood =
			TYPES(R_ARM_PC24, R_ARM_ABS8, R_ARM_THM_PC22, R_ARM_THM_PC8, R_ARM_GOTOFF,
	                      R_ARM_THM_JUMP24, R_ARM_TARGET1, R_ARM_TARGET1, R_ARM_V4BX,
	                      R_ARM_LDC_PC_G2, R_ARM_TLS_GOTDESC, R_ARM_THM_TLS_CALL,
	                      R_ARM_GOT_PREL, R_ARM_GOT_PREL, R_ARM_THM_PC11, R_ARM_TLS_LE32,
	                      R_ARM_THM_TLS_DESCSEQ16, R_ARM_THM_TLS_DESCSEQ32),
		/* R_ARM_THM_PC22 is the older name of R_ARM_THM_CALL. */
		.branches = TYPES(R_ARM_CALL, R_ARM_JUMP24, R_ARM_THM_PC22, R_ARM_THM_JUMP24),
		.level = arm_level,
		.baseline = arm_baseline,
		.musl_ports = PORTS(
			{ { "__ARMEL__", "__ARM_PCS_VFP" }, "armhf", "arm", "eabihf", "armhf" },
			{ { "__ARMEL__", "__ARM_EABI__" }, "armel", "arm", "eabi", "arm" }),
	},
	{
		.name = "riscv64",
		.number = EM_RISCV,
		.word = 8,
		.rela = true,
		.page = 4096,
		.abi_flags = EF_RISCV_FLOAT_ABI,
		.attributes_type = SHT_RISCV_ATTRIBUTES,
		.absolute_word = R_RISCV_64,
		.absolute_32 = R_RISCV_32,
		.relative_32 = R_RISCV_32_PCREL,
		.alignment = R_RISCV_ALIGN,
		.nop = 0x00000013,
		.short_nop = 0x0001,
		.understood =
			TYPES(R_RISCV_32, R_RISCV_64, R_RISCV_TLS_DTPREL32, R_RISCV_TLS_DTPREL64,
	                      R_RISCV_BRANCH, RISCV_GOT32_PCREL, R_RISCV_ALIGN, R_RISCV_RVC_JUMP,
	                      R_RISCV_RELAX, R_RISCV_32_PCREL, RISCV_PLT32, RISCV_TLSDESC_CALL),
		.branches = TYPES(R_RISCV_CALL, R_RISCV_CALL_PLT),
		.hints = TYPES(R_RISCV_RELAX, R_RISCV_ALIGN),
		.level = riscv_level,
		.baseline = riscv_baseline,
		.musl_ports = PORTS({ { "__riscv_float_abi_double", "__LP64__" },
	                              "riscv64",
	                              "riscv64",
	                              "",
	                              "riscv64" }),
	},
	{},
};

const struct machine *machine_find(unsigned number, unsigned word, bool big_endian)
{
	for (size_t i = 0; machines[i].name; i++)
		if (machines[i].number == number && machines[i].word == word && !big_endian)
			return &machines[i];
	return nullptr;
}

bool machine_needs_globals(unsigned number)
{
	return number == EM_MIPS;
}

bool machine_understands(const struct machine *machine, uint32_t type)
{
	for (const uint16_t *range = machine->understood; *range; range += 2)
		if (type >= range[0] && type <= range[1])
			return true;
	return type == 0;
}

static bool is_among(uint32_t type, const uint16_t *types)
{
	for (; types && *types; types++)
		if (type == *types)
			return true;
	return false;
}

enum reloc_role machine_role(const struct machine *machine, uint32_t type, const uint8_t *code,
                             uint64_t offset)
{
	if (machine->role)
		return machine->role(type, code, offset);
	return is_among(type, machine->branches) ? RELOC_BRANCH
	       : is_among(type, machine->hints)  ? RELOC_HINT
	                                         : RELOC_ADDRESS;
}

uint32_t machine_portable_type(const struct machine *machine, uint32_t type, const uint8_t *code,
                               uint64_t offset)
{
	return machine->portable_type ? machine->portable_type(type, code, offset) : type;
}

unsigned machine_address_width(const struct machine *machine, uint32_t type)
{
	return type == machine->absolute_word ? machine->word
	       : type == machine->absolute_32 ? 4
	                                      : 0;
}

bool machine_may_point_into(const struct machine *machine, const uint8_t *code, uint64_t size)
{
	return !machine->may_point_into || machine->may_point_into(code, size);
}
