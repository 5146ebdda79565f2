pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
find_package(Python3 COMPONENTS Interpreter)
if(NOT CMOCKA_FOUND OR NOT Python3_FOUND)
	message(STATUS "Tests need cmocka and Python 3; scripts/test installs them")
	return()
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(testsupport STATIC ${support})
target_include_directories(testsupport PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(testsupport PUBLIC crunchcli PkgConfig::CMOCKA)

function(crunch_add_test name)
	add_test(NAME ${name} COMMAND ${ARGN})
	set(environment
		CRUNCH_BIN=${PROJECT_BINARY_DIR}/bin
		CRUNCH_BUILD=${PROJECT_BINARY_DIR}
		CRUNCH_SOURCE=${PROJECT_SOURCE_DIR}
		PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support
		PYTHONDONTWRITEBYTECODE=1)
	set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 900
		SKIP_RETURN_CODE 77)
endfunction()

# unit/ mirrors crunch/, and each test_NAME.c in it is a cmocka program. Those of crunchbench also link
# its library.
file(GLOB_RECURSE units CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/test_*.c)
foreach(source ${units})
	string(REGEX REPLACE "/test_(.*)\\.c" "/\\1" name ${source})
	string(REPLACE / . name ${name})
	add_executable(${name} ${source})
	target_link_libraries(${name} PRIVATE testsupport)
	if(name MATCHES "^unit\\.bench\\.")
		target_link_libraries(${name} PRIVATE bench)
	endif()
	crunch_add_test(${name} ${name})
endforeach()

# AREA/test_NAME.py runs the built commands as a user does.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
foreach(source ${scripts})
	string(REGEX REPLACE "(.*)/test_(.*)\\.py" "\\1.\\2" name ${source})
	crunch_add_test(${name} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/${source})
endforeach()

file(GLOB extras CONFIGURE_DEPENDS */tests.cmake)
foreach(extra ${extras})
	include(${extra})
endforeach()
