foreach(toolchain glibc musl musl-gcc-lld clang clang-lld clang-musl aarch64 armhf riscv64
	aarch64-musl armhf-musl riscv64-musl)
	crunch_add_test(traps.${toolchain} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/run.py
		${toolchain})
endforeach()
