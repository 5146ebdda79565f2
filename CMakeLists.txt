cmake_minimum_required(VERSION 3.18)
project(crunchgen VERSION 0.1.0 LANGUAGES C
	DESCRIPTION "Link many unmodified programs into one fast static executable")

include(GNUInstallDirs)
include(CTest)

option(CRUNCH_WERROR "Treat compiler warnings as errors" OFF)
option(CRUNCH_SANITIZE "Build the tools with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
	set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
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

foreach(folder crunch bench progs docs packaging)
	if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
		add_subdirectory(${folder})
	endif()
endforeach()
if(BUILD_TESTING)
	add_subdirectory(tests)
endif()
