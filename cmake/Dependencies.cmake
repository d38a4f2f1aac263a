# The releases of the libraries are in libraries.txt. To use a copy on disk, set
# FETCHCONTENT_SOURCE_DIR_LOWDIM_<NAME>, or LOWDIM_SOURCES to a folder with a sub-folder NAME-TAG for
# each. The prefix keeps ours apart from those of a project that includes us.
#
# We list their few sources ourselves: their own CMake files take minutes under Emscripten, or fail.
include(FetchContent)
if(DEFINED ENV{LOWDIM_SOURCES})
  set(usual_sources $ENV{LOWDIM_SOURCES})
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(usual_sources $ENV{XDG_CACHE_HOME}/lowdim/sources)
else()
  set(usual_sources $ENV{HOME}/.cache/lowdim/sources)
endif()
set(LOWDIM_SOURCES ${usual_sources} CACHE PATH "Folder of unpacked dependencies, which ./dev fills")

set(lowdim_libraries ${CMAKE_CURRENT_LIST_DIR}/libraries.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lowdim_libraries})

# lowdim_dependency(name [INCLUDE dirs...] [SOURCES globs...]) defines the target lowdim_<name>, and
# the variables <name>_SOURCE_DIR and <name>_TAG.
function(lowdim_dependency name)
  cmake_parse_arguments(arg "" "" "INCLUDE;SOURCES" ${ARGN})
  file(STRINGS ${lowdim_libraries} row REGEX "^${name} ")
  separate_arguments(row UNIX_COMMAND "${row}")
  list(GET row 1 tag)
  list(GET row 2 repository)
  set(${name}_TAG ${tag} PARENT_SCOPE)

  string(TOUPPER FETCHCONTENT_SOURCE_DIR_lowdim_${name} on_disk)
  if(LOWDIM_SOURCES AND NOT ${on_disk} AND EXISTS ${LOWDIM_SOURCES}/${name}-${tag})
    set(${on_disk} ${LOWDIM_SOURCES}/${name}-${tag})
  endif()
  set(shallow TRUE)
  if(tag MATCHES "^[0-9a-f]+$")
    set(shallow FALSE)  # a commit cannot be cloned by itself
  endif()
  FetchContent_Declare(lowdim_${name} GIT_REPOSITORY ${repository} GIT_TAG ${tag}
    GIT_SHALLOW ${shallow} SOURCE_SUBDIR no-cmake)
  FetchContent_MakeAvailable(lowdim_${name})
  set(root ${lowdim_${name}_SOURCE_DIR})
  set(${name}_SOURCE_DIR ${root} PARENT_SCOPE)
  file(GLOB licenses LIST_DIRECTORIES false ${root}/LICENSE* ${root}/COPYING* ${root}/README.ijg)
  file(COPY ${licenses} DESTINATION ${PROJECT_BINARY_DIR}/licenses/${name})

  list(TRANSFORM arg_INCLUDE REPLACE ".+" "$<BUILD_INTERFACE:${root}/\\0>")
  if(arg_SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND ${root}/)
    file(GLOB sources ${arg_SOURCES})
    add_library(lowdim_${name} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(lowdim_${name} SYSTEM PUBLIC ${arg_INCLUDE})
    target_compile_options(lowdim_${name} PRIVATE -w)
    set_target_properties(lowdim_${name} PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
  else()
    add_library(lowdim_${name} INTERFACE)
    target_include_directories(lowdim_${name} SYSTEM INTERFACE ${arg_INCLUDE})
  endif()
endfunction()

lowdim_dependency(eigen INCLUDE .)
lowdim_dependency(kissfft INCLUDE .)
lowdim_dependency(json INCLUDE include)
lowdim_dependency(stb INCLUDE .)

lowdim_dependency(highway INCLUDE .)
# Of Highway's many targets we want one for each width, and none whose width is unknown.
set(simd_targets HWY_AVX3 HWY_AVX2 HWY_SSE2 HWY_NEON_WITHOUT_AES HWY_WASM HWY_EMU128 HWY_SCALAR)
list(JOIN simd_targets | simd_mask)
target_compile_definitions(lowdim_highway
  INTERFACE HWY_HEADER_ONLY "HWY_DISABLED_TARGETS=(~(${simd_mask}))")

lowdim_dependency(xxhash INCLUDE .)
target_compile_definitions(lowdim_xxhash INTERFACE XXH_INLINE_ALL)

include(cmake/ImageLibraries.cmake)

if(LOWDIM_BUILD_PROGRAMS AND NOT EMSCRIPTEN)
  lowdim_dependency(cli11 INCLUDE include)
endif()

if(LOWDIM_BUILD_TESTS)
  lowdim_dependency(doctest INCLUDE .)
endif()

if(LOWDIM_BUILD_APP)
  include(cmake/AppDependencies.cmake)
endif()
