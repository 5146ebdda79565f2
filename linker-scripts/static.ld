/*
 * Links the one object that crunchgen writes, in which everything already has its place.
 * A line that ends with an "if" comment is left out unless the object has that part.
 * GNU ld and lld both read this.
 */
ENTRY(crunch_start)

/* Every segment costs each exec a mapping, so there are two. The entry expects PT_TLS last. */
PHDRS
{
	text PT_LOAD FILEHDR PHDRS FLAGS(5);
	data PT_LOAD FLAGS(6);
	stack PT_GNU_STACK FLAGS(6);
	frames PT_GNU_EH_FRAME FLAGS(4); /* if frame-header */
	exidx 0x70000001 FLAGS(4); /* if exidx */
	tls PT_TLS FLAGS(4); /* if tls */
}

SECTIONS
{
	PROVIDE(__executable_start = 0x400000);
	. = 0x400000 + SIZEOF_HEADERS;

	/*
	 * Nothing writes the GOT at run time. Start-up reads it, so it is in the first window. Valgrind
	 * would complain of a read-only section named .got.
	 */
	.crunch.got : { *(.got.plt) *(.got) } :text
	.text : { *(.text) *(.text.*) *(.glue_7) *(.glue_7t) *(.v4_bx) *(.vfp11_veneer) *(.iplt) } :text
	PROVIDE(_etext = .);
	.crunch.manifest : { KEEP(*(.crunch.manifest)) } :text

	.ARM.exidx : { __exidx_start = .; *(.ARM.exidx) __exidx_end = .; } :text :exidx /* if exidx */
	.eh_frame_hdr : { *(.eh_frame_hdr) } :text :frames /* if frame-header */
	.eh_frame : { crunch_frames = .; KEEP(*(.eh_frame)) } :text /* if frames */
	PROVIDE(crunch_frames = 0);
	PROVIDE(__exidx_start = 0);
	PROVIDE(__exidx_end = 0);

	/*
	 * The data in the file ends on a page boundary. Otherwise the kernel would clear the rest of
	 * that page at every exec, and so dirty it.
	 */
	. = ALIGN(CONSTANT(MAXPAGESIZE)); /* if no-data */
	. = ALIGN(CONSTANT(MAXPAGESIZE)) + (. & (CONSTANT(MAXPAGESIZE) - 1)); /* if data */
	.data : { *(.data) . = ALIGN(4096); } :data /* if data */
	.tbss : { *(.tbss) } :data :tls /* if tls */
	.bss : { *(.bss) } :data

	/DISCARD/ : { *(.note.GNU-stack) *(.comment) }
}
