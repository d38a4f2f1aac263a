if(EMSCRIPTEN)
  # These change the ABI, so the dependencies take them too.
  set(wasm_features -msimd128 -fwasm-exceptions)
  if(LOWDIM_WASM_THREADS)
    list(APPEND wasm_features -pthread)
  endif()
  add_compile_options(${wasm_features})
  # conda-forge's Emscripten needs a newer Binaryen than the one it expects.
  add_link_options(${wasm_features} -Wno-version-check -Wno-pthreads-mem-growth
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
else()
  # So that the library can be part of a shared one.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# CMake's default, no build type, would leave the kernels unoptimized and a hundred times slower.
if(NOT MSVC)
  add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
endif()

# The warnings and floating-point rules of our own code.
function(lowdim_compile_options target)
  set_target_properties(${target} PROPERTIES CXX_CLANG_TIDY "${LOWDIM_CLANG_TIDY}")
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wpedantic
      -ffp-contract=fast -fno-math-errno)
  endif()
endfunction()
