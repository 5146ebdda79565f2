pkg_check_modules(CRUNCH_LIBS REQUIRED IMPORTED_TARGET libelf libbsd libxxhash jansson libarchive
	liblzma libzstd)
find_path(UTHASH_INCLUDE_DIR uthash.h REQUIRED)

# Every file is a part of the library, except the commands, the code for the target, and the helpers
# that run inside other builds.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(FILTER sources EXCLUDE REGEX "^(cli|runtime|build/recorder|base/trace)/")
add_library(crunch STATIC ${sources})
target_include_directories(crunch PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} PRIVATE ${UTHASH_INCLUDE_DIR})
target_compile_definitions(crunch PUBLIC CRUNCH_VERSION="${PROJECT_VERSION}"
	CRUNCH_DATADIR="${CRUNCH_DATADIR}")
target_link_libraries(crunch PUBLIC PkgConfig::CRUNCH_LIBS m)
if(CRUNCH_SANITIZE)
	target_compile_options(crunch PUBLIC -g -fsanitize=address,undefined -fno-sanitize-recover=all)
	target_link_options(crunch PUBLIC -fsanitize=address,undefined)
endif()

# cli/command_NAME.c is the subcommand NAME; cli/TOOL_main.c is an executable.
file(GLOB cli CONFIGURE_DEPENDS cli/*.c)
file(GLOB mains CONFIGURE_DEPENDS cli/*_main.c)
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/cli cli/command_*.c)
list(REMOVE_ITEM cli ${mains})
list(TRANSFORM commands REPLACE "command_(.*)\\.c" "COMMAND(\\1)\n")
string(CONCAT commands ${commands} "")
file(CONFIGURE OUTPUT commands.inc CONTENT "${commands}")
add_library(crunchcli STATIC ${cli})
target_include_directories(crunchcli PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(crunchcli PUBLIC crunch)

foreach(main ${mains})
	get_filename_component(tool ${main} NAME)
	string(REPLACE _main.c "" tool ${tool})
	add_executable(${tool} ${main})
	target_link_libraries(${tool} PRIVATE crunchcli)
	install(TARGETS ${tool} DESTINATION bin)
endforeach()

add_subdirectory(build/recorder)
