# What both ends of the conversation need, apart, so that the page's interface links no job.
add_library(lowdim_messages STATIC EXCLUDE_FROM_ALL message.cpp)
lowdim_compile_options(lowdim_messages)
target_link_libraries(lowdim_messages PUBLIC lowdim_views)

file(GLOB engine_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/message\\.cpp$")
add_library(lowdim_engine STATIC EXCLUDE_FROM_ALL ${engine_sources})
lowdim_compile_options(lowdim_engine)
target_link_libraries(lowdim_engine PUBLIC lowdim_messages)

# The work is all in the library, and JSON code is slow to optimize.
if(NOT MSVC AND NOT EMSCRIPTEN)
  target_compile_options(lowdim_engine PRIVATE $<$<CONFIG:Release>:-O1>)
endif()
