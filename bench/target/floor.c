/*
 * The floor: a program that only exits, with no libc start-up. TEXT, DATA and BSS pad it with that
 * many bytes, which it never touches.
 */
#include <unistd.h>

#ifdef TEXT
const char text_padding[TEXT + 1] = { 1 };
char data_padding[DATA + 1] = { 1 };
char bss_padding[BSS + 1];
#endif

void _start(void)
{
	_exit(0);
}
