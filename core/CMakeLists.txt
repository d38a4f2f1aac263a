file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(lowdim STATIC ${library_sources})
lowdim_compile_options(lowdim)
target_compile_features(lowdim PUBLIC cxx_std_23)
target_include_directories(lowdim PUBLIC include src)
target_link_libraries(lowdim
  PUBLIC lowdim_json
  PRIVATE lowdim_eigen lowdim_kissfft lowdim_highway lowdim_xxhash
          lowdim_png lowdim_jpeg lowdim_tiff lowdim_webp lowdim_zlib)
set_property(SOURCE src/jobs/job.cpp PROPERTY COMPILE_DEFINITIONS
  LOWDIM_VERSION="${PROJECT_VERSION}")
# Lets the compiler drop products with a twiddle factor of zero.
set_property(SOURCE src/compute/fft.cpp PROPERTY COMPILE_OPTIONS -ffinite-math-only -fno-signed-zeros)
if(NOT EMSCRIPTEN)
  # These only hand work on, and their JSON code is slow to optimize.
  file(GLOB light_sources src/jobs/*.cpp src/io/json.cpp src/io/npz_reader.cpp
    src/model/model_files.cpp src/optimize/checkpoint.cpp src/optimize/solver.cpp)
  set_property(SOURCE ${light_sources} APPEND PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

  find_package(Threads REQUIRED)
  target_link_libraries(lowdim PUBLIC Threads::Threads)
endif()

set(assets ${PROJECT_SOURCE_DIR}/assets)
file(GLOB banks CONFIGURE_DEPENDS ${assets}/banks/*.npz)
lowdim_embed(lowdim embedded_banks ${banks})

file(GLOB views_sources CONFIGURE_DEPENDS views/*.cpp)
add_library(lowdim_views STATIC EXCLUDE_FROM_ALL ${views_sources})
lowdim_compile_options(lowdim_views)
target_include_directories(lowdim_views PUBLIC .)
target_link_libraries(lowdim_views PUBLIC lowdim PRIVATE lowdim_stb)
lowdim_embed(lowdim_views embedded_fonts ${assets}/fonts/Inter-Regular.otf ${assets}/fonts/Inter-SemiBold.otf)

include(${PROJECT_SOURCE_DIR}/cmake/Bundle.cmake)
add_subdirectory(protocol)
if(LOWDIM_BUILD_APP)
  add_subdirectory(app)
endif()
