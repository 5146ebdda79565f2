# These run inside other people's builds, so they load no library but libc and are never sanitized.
set(top ${PROJECT_SOURCE_DIR}/crunch)
set(base diag file map output process region stamp trace vec words)
list(TRANSFORM base REPLACE ".+" "${top}/base/\\0.c")
add_executable(recorder main.c recorder.c invocation.c compile.c dialect.c link.c needs.c
	../driver/arguments.c ../package/inputs.c ../package/notes.c ../package/rule.c ${base})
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
