/*
 * The only code written for each machine:
 *   crunch_start    the ELF entry: calls crunch_main(stack, finish)
 *   crunch_jump     (stack, entry, finish): enters a program with the registers of a new process
 *   crunch_syscall  (six arguments, number)
 *   crunch_stub     jumps through crunch_stub_slot. The generator copies it for each slot. It may
 *                   change only registers that the ABI lets a linker's veneer change.
 */
#define FUNCTION(name, power) \
	.section .text.name, "ax", %progbits; .p2align power; \
	.globl name; .hidden name; .type name, %function; name:
#define END(name) .size name, . - name

#if defined(__x86_64__)
FUNCTION(crunch_start, 0)
	xor %ebp, %ebp
	mov %rsp, %rdi
	mov %rdx, %rsi
	call crunch_main
END(crunch_start)

FUNCTION(crunch_jump, 0)
	mov %rdi, %rsp
	xor %ebp, %ebp
	jmp *%rsi
END(crunch_jump)

FUNCTION(crunch_syscall, 0)
	mov %rcx, %r10
	mov 8(%rsp), %rax
	syscall
	ret
END(crunch_syscall)

FUNCTION(crunch_stub, 0)
	jmp *crunch_stub_slot(%rip)
END(crunch_stub)

#elif defined(__aarch64__)
FUNCTION(crunch_start, 2)
	mov x1, x0
	mov x0, sp
	bl crunch_main
END(crunch_start)

FUNCTION(crunch_jump, 2)
	mov sp, x0
	mov x0, x2
	mov x29, xzr
	mov x30, xzr
	br x1
END(crunch_jump)

FUNCTION(crunch_syscall, 2)
	mov x8, x6
	svc 0
	ret
END(crunch_syscall)

FUNCTION(crunch_stub, 2)
	adrp x16, crunch_stub_slot
	ldr x17, [x16, :lo12:crunch_stub_slot]
	br x17
END(crunch_stub)

#elif defined(__arm__)
	.syntax unified
#ifdef __thumb2__
	.thumb
#else
	.arm
#endif
FUNCTION(crunch_start, 2)
	mov r1, r0
	mov r0, sp
	bl crunch_main
END(crunch_start)

FUNCTION(crunch_jump, 2)
	mov sp, r0
	mov r0, r2
	bx r1
END(crunch_jump)

FUNCTION(crunch_syscall, 2)
	mov ip, sp
	push {r4, r5, r7, lr}
	ldm ip, {r4, r5, r7}
	svc 0
	pop {r4, r5, r7, pc}
END(crunch_syscall)

FUNCTION(crunch_stub, 2)
	ldr ip, 1f
	ldr pc, [ip]
	.p2align 2
1:	.word crunch_stub_slot
END(crunch_stub)

#elif defined(__riscv)
	.option norelax
FUNCTION(crunch_start, 1)
	mv a1, a0
	mv a0, sp
	call crunch_main
END(crunch_start)

FUNCTION(crunch_jump, 1)
	mv sp, a0
	mv a0, a2
	li ra, 0
	jr a1
END(crunch_jump)

FUNCTION(crunch_syscall, 1)
	mv a7, a6
	ecall
	ret
END(crunch_syscall)

FUNCTION(crunch_stub, 1)
	lui t1, %hi(crunch_stub_slot)
	ld t1, %lo(crunch_stub_slot)(t1)
	jr t1
END(crunch_stub)

#else
#error "crunchgen supports x86-64, aarch64, arm and riscv64"
#endif

	.section .note.GNU-stack, "", %progbits
