set(LOWDIM_SANITIZE "" CACHE STRING "Clang's sanitizers to build with, such as address,undefined")
if(NOT LOWDIM_SANITIZE)
  return()
endif()

# Building takes longer than the tests, so it is for one instruction set, and only the kernels are
# optimized.
add_compile_options(-fsanitize=${LOWDIM_SANITIZE} -fno-sanitize-recover=all -gline-tables-only)
function(lowdim_optimize_kernels)
  file(GLOB kernels core/src/compute/*.cpp core/src/optimize/*.cpp core/src/denoise/*.cpp)
  set_property(SOURCE ${kernels} TARGET_DIRECTORY lowdim APPEND PROPERTY COMPILE_OPTIONS -O1)
endfunction()
cmake_language(DEFER CALL lowdim_optimize_kernels)
add_compile_definitions(HWY_COMPILE_ONLY_STATIC _GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=${LOWDIM_SANITIZE})

if(LOWDIM_SANITIZE MATCHES address)
  set(LOWDIM_FUZZ ON)
endif()
