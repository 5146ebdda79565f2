# fuzz.NAME replays the seeds, and each input in corpus/NAME that once found a fault.
# scripts/fuzz sets CRUNCH_FUZZ, which links the same targets with libFuzzer.
option(CRUNCH_FUZZ "Link the fuzz targets with libFuzzer; needs clang" OFF)

add_library(fuzzsupport OBJECT ${CMAKE_CURRENT_LIST_DIR}/fuzz.c)
if(CRUNCH_FUZZ)
	target_link_options(fuzzsupport INTERFACE -fsanitize=fuzzer)
else()
	target_sources(fuzzsupport PRIVATE ${CMAKE_CURRENT_LIST_DIR}/replay.c)
endif()
target_include_directories(fuzzsupport PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzzsupport PUBLIC crunch)

crunch_add_test(fuzz.seed ${CMAKE_CURRENT_LIST_DIR}/seed seeds)
set_tests_properties(fuzz.seed PROPERTIES FIXTURES_SETUP fuzz_seeds)

file(GLOB fuzz_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/targets/*.c)
foreach(source ${fuzz_sources})
	get_filename_component(name ${source} NAME_WE)
	add_executable(fuzz.${name} ${source})
	target_link_libraries(fuzz.${name} PRIVATE fuzzsupport)
	crunch_add_test(fuzz.${name} fuzz.${name} ${CMAKE_CURRENT_LIST_DIR}/corpus/${name} seeds/${name})
	set_tests_properties(fuzz.${name} PROPERTIES FIXTURES_REQUIRED fuzz_seeds)
endforeach()
