# CPack runs this on the staged files. Debian wants a changelog in its own format, that and the
# manual pages compressed, and modes that do not depend on the umask of whoever made the checkout.
if(CPACK_GENERATOR STREQUAL "DEB")
	set(changelog "${CPACK_TEMPORARY_DIRECTORY}/usr/share/doc/crunchgen/changelog")
	string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
	set(author "${CPACK_PACKAGE_CONTACT}")
	if(NOT author MATCHES ">$")
		string(APPEND author " <>")
	endif()
	file(WRITE "${changelog}" "crunchgen (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
		"  * See CHANGELOG.md in this folder.\n\n -- ${author}  ${date}\n")
	file(GLOB_RECURSE pages "${CPACK_TEMPORARY_DIRECTORY}/usr/share/man/*.[1-8]")
	execute_process(COMMAND gzip -9n ${pages} "${changelog}" COMMAND_ERROR_IS_FATAL ANY)
	execute_process(COMMAND chmod -R u+w,go=rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
endif()
