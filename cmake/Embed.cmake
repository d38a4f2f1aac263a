# lowdim_embed(target function files...) compiles files into `target`, behind
#   std::span<const EmbeddedFile> lowdim::function();
# This file is also the script that writes that source.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(lowdim_embed target function)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -Doutput=${output} -Dfunction=${function} "-Dfiles=${ARGN}"
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

set(arrays "")
set(table "")
foreach(path IN LISTS files)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER file_${name} array)
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "const std::uint8_t ${array}[] = {${bytes}};\n")
  string(APPEND table "{\"${name}\", ${array}},")
endforeach()
file(WRITE ${output} "// NOLINTBEGIN
#include \"io/embedded.h\"
namespace lowdim {
namespace {
${arrays}const EmbeddedFile files[] = {${table}};
}
std::span<const EmbeddedFile> ${function}() { return files; }
}
// NOLINTEND
")
