cmake_minimum_required(VERSION 4.4)
project(crunchgen VERSION 0.1.0 LANGUAGES C
	DESCRIPTION "Link many unmodified programs into one fast static executable")

if(NOT (CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND
   NOT (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
	message(FATAL_ERROR "crunchgen needs GCC 16 or clang 22, or a later one, but "
		"${CMAKE_C_COMPILER} is version ${CMAKE_C_COMPILER_VERSION}. "
		"Name another in CC, and configure with --fresh.")
endif()

include(GNUInstallDirs)
include(CTest)

option(CRUNCH_WERROR "Treat compiler warnings as errors" OFF)
option(CRUNCH_SANITIZE "Build the tools with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
	set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
# For code that users' target compilers build too, which may be gcc 12 or clang 14.
set(CRUNCH_TARGET_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 LIBBSD_NETBSD_VIS)
add_compile_options(-Wall -Wextra $<$<BOOL:${CRUNCH_WERROR}>:-Werror>)

# The build folder is laid out like an installation, so the tools find their data one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CRUNCH_DATADIR share/crunchgen)

# Ships FOLDER as share/crunchgen/NAME, in the build folder and when installed.
function(crunch_ship_data folder name)
	file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${CRUNCH_DATADIR})
	file(CREATE_LINK ${folder} ${PROJECT_BINARY_DIR}/${CRUNCH_DATADIR}/${name} SYMBOLIC)
	install(DIRECTORY ${folder}/ DESTINATION ${CRUNCH_DATADIR}/${name} USE_SOURCE_PERMISSIONS
		PATTERN CMakeLists.txt EXCLUDE)
endfunction()

find_package(PkgConfig REQUIRED)

add_subdirectory(crunch)
add_subdirectory(bench)
add_subdirectory(progs)
add_subdirectory(docs)
add_subdirectory(packaging)
if(BUILD_TESTING)
	add_subdirectory(tests)
endif()
