# Built in every preset, so that it is linted and cannot rot.
add_library(lowdim_fuzzed OBJECT parsers.cpp)
lowdim_compile_options(lowdim_fuzzed)
target_link_libraries(lowdim_fuzzed PUBLIC lowdim_protocol)
if(NOT LOWDIM_FUZZ)
  return()
endif()

# Only the parsers report their coverage, which would slow the kernels tenfold.
set(library ${PROJECT_SOURCE_DIR}/core/src)
file(GLOB parsers ${library}/io/*.cpp ${library}/image/*.cpp ${library}/model/model_files.cpp
  ${library}/optimize/checkpoint.cpp ${library}/../protocol/options.cpp ${library}/optimize/state.cpp)
set_property(SOURCE ${parsers} TARGET_DIRECTORY lowdim lowdim_protocol
  APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)

foreach(parser bmp checkpoint exif jpeg map_meta model npy options png pnm tiff webp)
  add_executable(fuzz_${parser} entry.cpp)
  target_compile_definitions(fuzz_${parser} PRIVATE LOWDIM_PARSER=parse_${parser})
  target_link_libraries(fuzz_${parser} PRIVATE lowdim_fuzzed)
  target_link_options(fuzz_${parser} PRIVATE -fsanitize=fuzzer)
endforeach()
