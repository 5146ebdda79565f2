# find_package(crunchgen) gives the imported executable crunchgen::crunchgen, and
#
#   crunch_add_executable(NAME PROGRAMS target... [CONFIG line...] [OPTIONS flag...]
#                         [EXCLUDE_FROM_ALL])
#
# which adds the target NAME. It crunches the executable targets, each under its file's name, into
# the file that its property CRUNCH_OUTPUT names. CONFIG adds lines to the config, such as
# "ln gzip gunzip", and OPTIONS go to crunchgen build.

if(CMAKE_VERSION VERSION_LESS 3.21)
	set(crunchgen_FOUND FALSE)
	set(crunchgen_NOT_FOUND_MESSAGE "crunchgen's package needs CMake 3.21 or later")
	return()
endif()
cmake_policy(VERSION 3.21)

if(NOT TARGET crunchgen::crunchgen)
	get_filename_component(_crunchgen "${CMAKE_CURRENT_LIST_DIR}/../../../bin/crunchgen" ABSOLUTE)
	add_executable(crunchgen::crunchgen IMPORTED GLOBAL)
	set_target_properties(crunchgen::crunchgen PROPERTIES IMPORTED_LOCATION "${_crunchgen}")
	unset(_crunchgen)
endif()

function(_crunch_quote result text)
	string(REGEX REPLACE "[\\\"]" "\\\\\\0" text "${text}")
	set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

# Has the target's link recorded, which catches all that CMake adds to it. Returns the record's path.
function(_crunch_record result target)
	get_property(record TARGET ${target} PROPERTY CRUNCH_RECORD)
	if(NOT record)
		get_property(crunchgen TARGET crunchgen::crunchgen PROPERTY IMPORTED_LOCATION)
		set(record "${CMAKE_BINARY_DIR}/CMakeFiles/${target}.links")
		set_property(TARGET ${target} PROPERTY CRUNCH_RECORD "${record}")
		foreach(language C CXX)
			get_property(launcher TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER)
			set_property(TARGET ${target} PROPERTY ${language}_LINKER_LAUNCHER
				"${crunchgen}" record -o "${record}" -- ${launcher})
		endforeach()
	endif()
	set(${result} "${record}" PARENT_SCOPE)
endfunction()

function(crunch_add_executable name)
	cmake_parse_arguments(PARSE_ARGV 1 arg EXCLUDE_FROM_ALL "" "PROGRAMS;CONFIG;OPTIONS")
	if(NOT arg_PROGRAMS OR DEFINED arg_UNPARSED_ARGUMENTS)
		message(FATAL_ERROR "usage: crunch_add_executable(NAME PROGRAMS target...)")
	endif()
	get_property(several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
	if(several)
		message(FATAL_ERROR "crunch_add_executable needs a generator with one configuration")
	endif()

	_crunch_quote(compiler "${CMAKE_C_COMPILER}")
	if(NOT CMAKE_C_COMPILER)
		_crunch_quote(compiler "${CMAKE_CXX_COMPILER}")
	endif()
	set(config "cc ${compiler}\n")
	foreach(target IN LISTS arg_PROGRAMS)
		set(type "")
		if(TARGET ${target})
			get_property(type TARGET ${target} PROPERTY TYPE)
			get_property(imported TARGET ${target} PROPERTY IMPORTED)
			get_property(aliased TARGET ${target} PROPERTY ALIASED_TARGET)
		endif()
		if(NOT type STREQUAL "EXECUTABLE" OR imported)
			message(FATAL_ERROR "crunch_add_executable(${name}): ${target} is not an "
				"executable target that this project has defined so far")
		elseif(aliased)
			set(target ${aliased})
		endif()
		_crunch_record(record ${target})
		_crunch_quote(record "${record}")
		string(APPEND config "links ${record}\nprogs \"$<TARGET_FILE_NAME:${target}>\"\n")
	endforeach()
	foreach(line IN LISTS arg_CONFIG)
		string(APPEND config "${line}\n")
	endforeach()

	set(work "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.crunch")
	set(folder "${CMAKE_CURRENT_BINARY_DIR}")
	if(CMAKE_RUNTIME_OUTPUT_DIRECTORY)
		cmake_path(APPEND folder "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
	endif()
	file(GENERATE OUTPUT "${work}/${name}.conf" CONTENT "${config}")
	set(all ALL)
	if(arg_EXCLUDE_FROM_ALL)
		set(all "")
	endif()
	# crunchgen knows best when the binary is up to date, so it is always asked.
	add_custom_target(${name} ${all}
		COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
		COMMAND crunchgen::crunchgen build -o "${folder}/${name}" --work "${work}" ${arg_OPTIONS}
			"${work}/${name}.conf"
		VERBATIM)
	add_dependencies(${name} ${arg_PROGRAMS})
	set_target_properties(${name} PROPERTIES CRUNCH_OUTPUT "${folder}/${name}"
		ADDITIONAL_CLEAN_FILES "${folder}/${name}")
endfunction()
