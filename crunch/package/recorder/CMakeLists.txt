# These run inside other people's builds, so they load no library but libc and are never sanitized.
set(top ${PROJECT_SOURCE_DIR}/crunch)
add_executable(recorder main.c invocation.c compile.c dialect.c link.c needs.c
	../inputs.c ../notes.c ../rule.c
	${top}/base/arena.c ${top}/base/diag.c ${top}/base/file.c ${top}/base/process.c
	${top}/base/map.c ${top}/base/output.c ${top}/base/stamp.c ${top}/base/trace.c ${top}/base/vec.c ${top}/base/words.c ${top}/driver/arguments.c)
add_library(recorder-preload MODULE preload.c)
target_compile_definitions(recorder PRIVATE XXH_INLINE_ALL)
add_library(trace-preload MODULE ${top}/base/trace/preload.c)
# A program on musl may load the libraries too, and musl lacks glibc's checking functions.
target_compile_options(recorder-preload PRIVATE -U_FORTIFY_SOURCE)
target_compile_options(trace-preload PRIVATE -U_FORTIFY_SOURCE -fno-builtin)

foreach(target recorder recorder-preload trace-preload)
	target_include_directories(${target} PRIVATE ${top})
	target_compile_definitions(${target} PRIVATE CRUNCH_DATADIR="${CRUNCH_DATADIR}")
	set_target_properties(${target} PROPERTIES PREFIX ""
		RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/crunchgen
		LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/crunchgen)
	install(TARGETS ${target} DESTINATION libexec/crunchgen)
	add_dependencies(crunchgen ${target})
endforeach()
