crunch_ship_data(${PROJECT_SOURCE_DIR}/examples examples)

# With these, an installed copy can fetch musl, dash's source and a kernel to boot.
foreach(script sources.sh kernel.sh)
	configure_file(../scripts/lib/${script} ${PROJECT_BINARY_DIR}/${CRUNCH_DATADIR} COPYONLY)
	install(FILES ../scripts/lib/${script} DESTINATION ${CRUNCH_DATADIR})
endforeach()

install(FILES ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})

# bash-completion loads the file that is named after the command.
foreach(tool crunchgen crunchbench crunchide)
	install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME ${tool})
endforeach()

include(CMakePackageConfigHelpers)
set(package ${PROJECT_BINARY_DIR}/share/cmake/crunchgen)
configure_file(crunchgen-config.cmake ${package}/crunchgen-config.cmake COPYONLY)
write_basic_package_version_file(${package}/crunchgen-config-version.cmake
	COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(DIRECTORY ${package} DESTINATION share/cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The crunchgen authors" CACHE STRING "The .deb's maintainer: NAME <ADDRESS>")
set(CPACK_PACKAGE_DESCRIPTION
"crunchgen links programs, as their own builds make them, into one static
executable that chooses a program by the name it is called under. It installs
the result as a /rescue folder or writes it to a bootable initramfs.
crunchbench measures what starting a program costs, and why.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/debian-policy.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps adds the libraries. These are the tools that crunching the bundled rescue runs.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, binutils, libc6-dev, linux-libc-dev, musl-tools, make")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "autoconf, automake, bmake, libtool, pkgconf, dpkg-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
	"bash-completion, busybox-static, clang, cmake, g++, lld, meson, qemu-system-x86")

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION})
# The patterns see absolute paths, and the checkout itself may lie in a folder named build.
string(REGEX REPLACE "[][^$.*+?|()\\]" "\\\\\\0" source "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][^$.*+?|()\\]" "\\\\\\0" binary "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES "^${source}/(\\.git|build[^/]*)(/|$)"
	"^${source}/(.*/)?([^/]*\\.work|__pycache__|_CPack_Packages)(/|$)"
	"^${source}/${PROJECT_NAME}[-_][^/]*\\.(deb|tar\\.gz)$")
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
	list(APPEND CPACK_SOURCE_IGNORE_FILES "^${binary}(/|$)")
endif()
include(CPack)
