# CPack runs this on the staged files. Debian wants manual pages compressed, and modes that do not
# depend on the umask of whoever made the checkout.
if(CPACK_GENERATOR STREQUAL "DEB")
	file(GLOB_RECURSE pages "${CPACK_TEMPORARY_DIRECTORY}/usr/share/man/*.[1-8]")
	execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
	execute_process(COMMAND chmod -R u+w,go=rX "${CPACK_TEMPORARY_DIRECTORY}" COMMAND_ERROR_IS_FATAL ANY)
endif()
