foreach(toolchain glibc musl musl-lld clang clang-lld aarch64 armhf riscv64)
	crunch_add_test(traps.${toolchain} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/run.py
		${toolchain})
endforeach()
