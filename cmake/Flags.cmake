if(EMSCRIPTEN)
  # These change the ABI, so the dependencies take them too. Atomic instructions also work on memory
  # that is not shared, so the same objects are linked both with threads and without.
  add_compile_options(-msimd128 -fwasm-exceptions -matomics)
  # conda-forge's Emscripten needs a newer Binaryen than the one it expects.
  add_link_options(-msimd128 -fwasm-exceptions -Wno-version-check -Wno-pthreads-mem-growth
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
else()
  # So that the library can be part of a shared one.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

# A program then starts on a system whose own GCC is older.
if(LINUX AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_link_options(
    "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-static-libstdc++;-static-libgcc>")
endif()

if(MINGW)
  # The programs then need no DLL but Windows' own.
  add_link_options(-static)
  # Windows aligns the stack to 16 bytes, and GCC spills AVX registers as if to more (its bug 54412).
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa,-muse-unaligned-vector-move>)
endif()

set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# CMake's default, no build type, would leave the kernels unoptimized and a hundred times slower.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")

# The warnings and floating-point rules of our own code.
function(lowdim_compile_options target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wpedantic
    -ffp-contract=fast -fno-math-errno)
endfunction()
