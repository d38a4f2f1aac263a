add_library(lowdim_protocol STATIC EXCLUDE_FROM_ALL options.cpp task.cpp task_kinds.cpp)
target_link_libraries(lowdim_protocol PUBLIC lowdim_views)

# The command line has no use for the conversation or the pages.
file(GLOB page_sources CONFIGURE_DEPENDS pages/*.cpp)
add_library(lowdim_engine STATIC EXCLUDE_FROM_ALL engine.cpp message.cpp ${page_sources})
target_link_libraries(lowdim_engine PUBLIC lowdim_protocol)

foreach(target lowdim_protocol lowdim_engine)
  lowdim_compile_options(${target})
  # The work is all in the library, and JSON code is slow to optimize.
  if(NOT EMSCRIPTEN)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
endforeach()
