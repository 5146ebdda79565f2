	.section .rodata.table,"a"
	.globl first
	.balign 4
first:	.long 1
	.section .note.GNU-stack,"",@progbits
