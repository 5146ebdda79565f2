	.section .rodata.table,"a"
	.globl last
	.balign 4
last:	.long 0
	.section .note.GNU-stack,"",@progbits
