file(GLOB pages CONFIGURE_DEPENDS man/*.[1-8])
foreach(page ${pages})
	string(REGEX MATCH "[1-8]$" section ${page})
	install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man${section})
endforeach()

# Laid out as in the source tree, so that the links between the pages hold.
install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs
	PATTERN man EXCLUDE PATTERN CMakeLists.txt EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
