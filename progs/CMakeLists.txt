# Each program is built alone, for the warnings and the tests. Users get them by crunching the
# sources, which is why those are installed and these executables are not.
set(CMAKE_C_STANDARD ${CRUNCH_TARGET_STANDARD})
file(GLOB helpers CONFIGURE_DEPENDS lib/*.c)
add_library(progslib STATIC ${helpers})

file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(source ${programs})
	get_filename_component(name ${source} NAME_WE)
	add_executable(progs.${name} ${source})
	target_link_libraries(progs.${name} PRIVATE progslib)
	set_target_properties(progs.${name} PROPERTIES OUTPUT_NAME ${name}
		RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()

crunch_ship_data(${CMAKE_CURRENT_SOURCE_DIR} progs)
