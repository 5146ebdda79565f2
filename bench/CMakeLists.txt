# The runner starts every timed process. It is a program of its own, small and never sanitized, so
# that nothing of crunchbench's size or state reaches the figures.
set(runner_folder libexec/crunchgen)
file(GLOB runner CONFIGURE_DEPENDS target/runner/*.c)
add_executable(crunchbench-runner ${runner})
target_link_options(crunchbench-runner PRIVATE -Wl,-z,now)
set_target_properties(crunchbench-runner PROPERTIES C_STANDARD ${CRUNCH_TARGET_STANDARD}
	RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${runner_folder})

file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/target/[^/]*$")
add_library(bench STATIC ${sources} target/runner/counter.c target/runner/host.c)
target_include_directories(bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(bench PRIVATE BENCH_RUNNER="${runner_folder}/crunchbench-runner")
target_link_libraries(bench PUBLIC crunchcli)
add_dependencies(bench crunchbench-runner)

add_executable(crunchbench crunchbench_main.c)
target_link_libraries(crunchbench PRIVATE bench)

install(TARGETS crunchbench DESTINATION bin)
install(TARGETS crunchbench-runner DESTINATION ${runner_folder})
crunch_ship_data(${CMAKE_CURRENT_SOURCE_DIR}/target bench)
