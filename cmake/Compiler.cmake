# Names a compiler that is too old, before anything is built with it. Clang may be new and still use
# an old standard library, so the library is asked too. The newest cross compilers to be had are
# GCC 15, and serve for those builds.
if(CMAKE_CROSSCOMPILING AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND
   CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 15)
  return()
endif()
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__cpp_lib_mdspan version LOWDIM_HAS_CXX23_LIBRARY)
if(NOT LOWDIM_HAS_CXX23_LIBRARY OR
   (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16))
  unset(LOWDIM_HAS_CXX23_LIBRARY CACHE)
  message(FATAL_ERROR
    "lowdim needs GCC 16, or Clang with libstdc++ 16 or libc++ 19, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} with an older library. Name a newer "
    "one in CXX and configure with --fresh, or let ./dev install one (see docs/building.md).")
endif()
