# What both programs need of the operating system.
file(GLOB system_sources CONFIGURE_DEPENDS system/*.cpp)
add_library(lowdim_system STATIC ${system_sources})
lowdim_compile_options(lowdim_system)
target_include_directories(lowdim_system PUBLIC .)
target_link_libraries(lowdim_system PUBLIC lowdim_protocol)
file(GLOB photos CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/photos/*.png)
lowdim_embed(lowdim_system embedded_photos ${photos})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(lowdim_cli ${cli_sources})
set_target_properties(lowdim_cli PROPERTIES OUTPUT_NAME lowdim)
lowdim_compile_options(lowdim_cli)
# The work is all in the library, and parsers are slow to optimize.
target_compile_options(lowdim_cli PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(lowdim_cli PRIVATE lowdim_system lowdim_cli11)

if(LOWDIM_BUILD_APP)
  add_subdirectory(desktop)
endif()
if(LOWDIM_BUILD_PYTHON)
  add_subdirectory(python)
endif()
