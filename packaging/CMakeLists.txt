target_link_libraries(crunch PUBLIC lzma)
