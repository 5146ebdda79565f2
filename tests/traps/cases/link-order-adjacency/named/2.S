	.section .rodata.table,"a"
	.balign 4
	.long 2, 3
	.section .note.GNU-stack,"",@progbits
