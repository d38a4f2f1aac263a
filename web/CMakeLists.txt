# The WebAssembly modules. build.mjs puts them together with the TypeScript into a site.

# Jobs keep their speed. What only carries requests, options and rare files is built to be small.
foreach(target lowdim_engine lowdim_messages lowdim_tiff)
  target_compile_options(${target} PRIVATE -Os)
endforeach()
set(cold json.cpp image/npy.cpp jobs/checkpoint.cpp jobs/options.cpp model/model_files.cpp)
list(TRANSFORM cold PREPEND ${PROJECT_SOURCE_DIR}/core/lowdim/)
set_property(SOURCE ${cold} TARGET_DIRECTORY lowdim APPEND PROPERTY COMPILE_OPTIONS -Oz)
target_compile_options(lowdim_fmt PRIVATE -Oz)
target_compile_definitions(lowdim_fmt PRIVATE "FMT_STATIC_THOUSANDS_SEPARATOR=','")  # no <locale>

add_library(lowdim_values STATIC EXCLUDE_FROM_ALL bindings/values.cpp)
lowdim_compile_options(lowdim_values)
target_include_directories(lowdim_values PUBLIC .)
target_link_libraries(lowdim_values PUBLIC lowdim_messages embind)
# No code is made from text, so the pages run under a strict content security policy.
target_link_options(lowdim_values INTERFACE
  -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 --no-entry)

add_executable(lowdim_web_engine bindings/engine.cpp)
lowdim_compile_options(lowdim_web_engine)
target_link_libraries(lowdim_web_engine PRIVATE lowdim_engine lowdim_values)
target_link_options(lowdim_web_engine PRIVATE -sENVIRONMENT=web,worker,node)
if(LOWDIM_WASM_THREADS)
  set_target_properties(lowdim_web_engine PROPERTIES OUTPUT_NAME engine-threads)
  # A thread cannot start while its maker is busy, so all are started with the module.
  target_link_options(lowdim_web_engine PRIVATE -sPTHREAD_POOL_SIZE=Module.helpers)
else()
  set_target_properties(lowdim_web_engine PROPERTIES OUTPUT_NAME engine)
endif()

if(LOWDIM_BUILD_APP)
  add_executable(lowdim_web_interface bindings/interface.cpp)
  set_target_properties(lowdim_web_interface PROPERTIES OUTPUT_NAME interface)
  lowdim_compile_options(lowdim_web_interface)
  target_compile_options(lowdim_web_interface PRIVATE ${lowdim_interface_options})
  target_link_libraries(lowdim_web_interface PRIVATE lowdim_app lowdim_values)
  target_link_options(lowdim_web_interface PRIVATE ${lowdim_interface_options} -sENVIRONMENT=web)
endif()
