file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS *.cpp)
add_library(lowdim_app STATIC ${app_sources})
lowdim_compile_options(lowdim_app)
target_compile_options(lowdim_app PRIVATE ${lowdim_interface_options})
target_link_libraries(lowdim_app PUBLIC lowdim_engine lowdim_imgui)

file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
lowdim_embed(lowdim_app embedded_shaders ${shaders})
