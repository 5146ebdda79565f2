/*
 * The floor: a program that only exits, with no libc start-up. TEXT, DATA and BSS pad it with that
 * many bytes, which it never touches.
 */
#ifdef TEXT
const char text_padding[TEXT + 1] = { 1 };
char data_padding[DATA + 1] = { 1 };
char bss_padding[BSS + 1];
#endif

/* libc's _exit can bring data, or all of libc's start-up code, with it. */
void _start(void)
{
#if defined __x86_64__
	__asm__ volatile("xor %edi, %edi; mov $231, %eax; syscall");
#elif defined __aarch64__
	__asm__ volatile("mov x0, 0; mov x8, 94; svc 0");
#elif defined __arm__
	__asm__ volatile("movs r0, #0; movs r7, #248; svc 0");
#elif defined __riscv
	__asm__ volatile("li a0, 0; li a7, 94; ecall");
#else
#error "crunchgen supports x86-64, aarch64, arm and riscv64"
#endif
}
