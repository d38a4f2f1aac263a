# The WebAssembly modules. build.mjs puts them together with the TypeScript into a site.

# Jobs keep their speed. What only carries requests, options and rare files is built to be small.
foreach(name engine protocol jpeg png tiff webp)
  target_compile_options(lowdim_${name} PRIVATE -Oz)
endforeach()
foreach(name engine protocol views)
  target_compile_options(lowdim_${name} PRIVATE -flto)
endforeach()
target_compile_options(lowdim_views PRIVATE -Os)
target_compile_options(lowdim_zlib PRIVATE -Os)
target_compile_definitions(lowdim_zlib PRIVATE DYNAMIC_CRC_TABLE)

# For core/src/format.cpp.
lowdim_dependency(fmt INCLUDE include)
target_compile_definitions(lowdim_fmt INTERFACE FMT_HEADER_ONLY FMT_USE_LOCALE=0)
set_property(SOURCE ${PROJECT_SOURCE_DIR}/core/src/format.cpp TARGET_DIRECTORY lowdim
  APPEND PROPERTY COMPILE_DEFINITIONS FMT_BUILTIN_TYPES=0 FMT_OPTIMIZE_SIZE=2)
target_link_libraries(lowdim PRIVATE lowdim_fmt)

function(lowdim_optimize level)
  list(TRANSFORM ARGN REPLACE ".+" ${PROJECT_SOURCE_DIR}/core/src/\\0.cpp)
  file(GLOB sources ${ARGN})
  set_property(SOURCE ${sources} TARGET_DIRECTORY lowdim APPEND PROPERTY COMPILE_OPTIONS ${level})
endfunction()
lowdim_optimize("-Oz;-flto" error format io/exif io/json io/np* io/tiff* jobs/* model/model_files
  optimize/checkpoint optimize/state)
# Under -flto the linker takes Solver::identity to have two signatures in these.
lowdim_optimize("-Oz;-fno-lto" jobs/denoise optimize/solver)
lowdim_optimize(-Os compute/simd image/noise image/transparency
  io/bmp io/codecs io/export io/jpeg* io/metadata io/png io/pnm io/webp io/zip
  learning/bank_learner learning/exact_terms learning/gradient_scaling learning/training_set
  compute/foveated_plan compute/foveated_windows denoise/noise_model denoise/noise_spectrum
  model/edits model/fovea model/map_array model/map_layout model/map_pyramid model/map_stack
  synthesis/synthesis* texture/texture_*)

# Told of vectors, xxHash would emulate ARM's, through a header that does not compile as C++ there.
set_property(SOURCE ${PROJECT_SOURCE_DIR}/core/src/jobs/records.cpp TARGET_DIRECTORY lowdim
  APPEND PROPERTY COMPILE_OPTIONS -U__wasm_simd128__)

add_library(lowdim_values STATIC EXCLUDE_FROM_ALL bindings/values.cpp)
lowdim_compile_options(lowdim_values)
target_compile_options(lowdim_values PRIVATE -Oz)
target_include_directories(lowdim_values PUBLIC .)
target_link_libraries(lowdim_values PUBLIC lowdim_engine embind)
# No code is made from text, so the pages run under a strict content security policy.
target_link_options(lowdim_values INTERFACE
  -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -sMALLOC=emmalloc --no-entry)

function(lowdim_pack name)
  set(module ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}.wasm)
  add_custom_command(OUTPUT ${module}.xz DEPENDS lowdim_web_${name} Pack.cmake VERBATIM
    COMMAND ${CMAKE_COMMAND} -Dmodule=${module} -P ${CMAKE_CURRENT_SOURCE_DIR}/Pack.cmake)
  add_custom_target(lowdim_packed_${name} ALL DEPENDS ${module}.xz)
endfunction()

add_library(lowdim_web_bindings OBJECT bindings/engine.cpp)
lowdim_compile_options(lowdim_web_bindings)
target_compile_options(lowdim_web_bindings PRIVATE -Oz)
target_link_libraries(lowdim_web_bindings PUBLIC lowdim_engine lowdim_values)
foreach(name engine engine-threads)
  add_executable(lowdim_web_${name})
  set_target_properties(lowdim_web_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(lowdim_web_${name} PRIVATE lowdim_web_bindings)
  target_link_options(lowdim_web_${name} PRIVATE -Oz -sENVIRONMENT=web,worker,node)
  lowdim_pack(${name})
endforeach()
# A thread cannot start while its maker is busy, so all are started with the module.
target_link_options(lowdim_web_engine-threads PRIVATE -pthread -sPTHREAD_POOL_SIZE=Module.helpers)

if(LOWDIM_BUILD_APP)
  add_executable(lowdim_web_interface bindings/interface.cpp)
  set_target_properties(lowdim_web_interface PROPERTIES OUTPUT_NAME interface)
  lowdim_compile_options(lowdim_web_interface)
  target_compile_options(lowdim_web_interface PRIVATE ${lowdim_interface_options})
  # Not given to the linker, which would build the system's libraries over again.
  foreach(target lowdim_web_interface lowdim_app lowdim_imgui lowdim_sdl)
    target_compile_options(${target} PRIVATE -flto)
  endforeach()
  target_link_libraries(lowdim_web_interface PRIVATE lowdim_app lowdim_values)
  target_link_options(lowdim_web_interface PRIVATE ${lowdim_interface_options} -sENVIRONMENT=web)
  lowdim_pack(interface)
endif()

# The modules hold Emscripten's run-time and its C and C++ libraries.
foreach(license LICENSE system/lib/libc/musl/COPYRIGHT system/lib/libcxx/LICENSE.TXT)
  file(COPY ${EMSCRIPTEN_ROOT_PATH}/${license} DESTINATION ${PROJECT_BINARY_DIR}/licenses/emscripten)
endforeach()
