# Each library is declared once, at its upstream release. To use a copy on disk, set
# FETCHCONTENT_SOURCE_DIR_LOWDIM_<NAME>, or LOWDIM_SOURCES to a folder with one sub-folder for each
# name. The prefix keeps ours apart from those of a project that includes us.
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

# lowdim_dependency(name repository tag [INCLUDE dirs...] [SOURCES globs...]) defines lowdim_<name>.
function(lowdim_dependency name repository tag)
  cmake_parse_arguments(arg "" "" "INCLUDE;SOURCES" ${ARGN})
  string(TOUPPER FETCHCONTENT_SOURCE_DIR_lowdim_${name} on_disk)
  if(LOWDIM_SOURCES AND NOT ${on_disk} AND EXISTS ${LOWDIM_SOURCES}/${name})
    set(${on_disk} ${LOWDIM_SOURCES}/${name})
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

lowdim_dependency(eigen https://gitlab.com/libeigen/eigen.git 3.4.0 INCLUDE .)
lowdim_dependency(kissfft https://github.com/mborgerding/kissfft.git 131.1.0 INCLUDE .)
lowdim_dependency(json https://github.com/nlohmann/json.git v3.11.3 INCLUDE include)
lowdim_dependency(stb https://github.com/nothings/stb.git
  5c205738c191bcb0abc65c4febfa9bd25ff35234 INCLUDE .)

lowdim_dependency(highway https://github.com/google/highway.git 1.2.0
  INCLUDE . SOURCES hwy/abort.cc hwy/per_target.cc hwy/targets.cc)

include(cmake/ImageLibraries.cmake)

if(LOWDIM_BUILD_PROGRAMS AND NOT EMSCRIPTEN)
  lowdim_dependency(cli11 https://github.com/CLIUtils/CLI11.git v2.4.1 INCLUDE include)
  lowdim_dependency(xxhash https://github.com/Cyan4973/xxHash.git v0.8.3 INCLUDE . SOURCES xxhash.c)
endif()

if(LOWDIM_BUILD_TESTS)
  lowdim_dependency(doctest https://github.com/doctest/doctest.git v2.4.11 INCLUDE .)
endif()

if(LOWDIM_BUILD_APP)
  include(cmake/AppDependencies.cmake)
endif()
