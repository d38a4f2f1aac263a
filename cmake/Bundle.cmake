# lowdim::lowdim, the library as other projects see it: the public headers, and one archive that
# also holds the libraries that we compile. Their symbols are renamed, so that a program can link
# its own libpng or Eigen beside ours. This file is also the script that makes that archive.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  add_library(lowdim_public INTERFACE)
  add_library(lowdim::lowdim ALIAS lowdim_public)
  set_target_properties(lowdim_public PROPERTIES EXPORT_NAME lowdim)
  target_compile_features(lowdim_public INTERFACE cxx_std_23)
  target_include_directories(lowdim_public
    INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>)
  if(NOT LINUX)  # the script needs GNU's binary utilities
    target_link_libraries(lowdim_public INTERFACE $<LINK_ONLY:lowdim>)
    return()
  endif()

  set(lowdim_bundle ${PROJECT_BINARY_DIR}/lib/liblowdim.a)
  set(bundled lowdim_jpeg lowdim_png lowdim_tiff lowdim_webp lowdim_zlib)
  list(TRANSFORM bundled REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  add_custom_command(OUTPUT ${lowdim_bundle}
    COMMAND ${CMAKE_COMMAND} -Doutput=${lowdim_bundle} -Dours=$<TARGET_FILE:lowdim>
            "-Dtheirs=${archives}" -Dar=${CMAKE_AR} -Dld=${CMAKE_LINKER} -Dnm=${CMAKE_NM}
            -Dobjcopy=${CMAKE_OBJCOPY} -P ${CMAKE_CURRENT_LIST_FILE}
    DEPENDS lowdim ${bundled} ${CMAKE_CURRENT_LIST_FILE} VERBATIM)
  add_custom_target(lowdim_bundle ALL DEPENDS ${lowdim_bundle})
  add_dependencies(lowdim_public lowdim_bundle)
  target_link_libraries(lowdim_public INTERFACE $<BUILD_INTERFACE:${lowdim_bundle}> Threads::Threads)
  return()
endif()

set(CMAKE_EXECUTE_PROCESS_COMMAND_ERROR_IS_FATAL ANY)
set(object ${output}.o)
execute_process(
  COMMAND ${ld} -r -o ${object} --whole-archive ${ours} --no-whole-archive -\( ${theirs} -\))

# Each line is a name and a letter. Theirs are the C libraries' global names, which are not mangled,
# and whatever was instantiated from the C++ libraries' headers.
execute_process(COMMAND ${nm} --defined-only --portability ${object} OUTPUT_FILE ${object}.symbols)
file(STRINGS ${object}.symbols names
  REGEX "^(_?[A-Ya-z][A-Za-z0-9_]* [BDRT] |_Z.*(5Eigen|3hwy|7kissfft|8nlohmann))")
list(TRANSFORM names REPLACE "^([^ ]+) .*" "\\1 \\1.lowdim\n")
list(REMOVE_DUPLICATES names)
file(WRITE ${object}.symbols ${names})
execute_process(COMMAND ${objcopy} --redefine-syms=${object}.symbols ${object})

file(REMOVE ${output})
execute_process(COMMAND ${ar} rcs ${output} ${object})
