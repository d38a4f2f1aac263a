# In seconds, for each test. It is there to end a hang, and so is far above what any test takes.
set(time_limit 900)
if(LOWDIM_SANITIZE OR (CMAKE_CROSSCOMPILING AND NOT EMSCRIPTEN))
  set(time_limit 3600)
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(lowdim_tests ${unit_sources})
lowdim_compile_options(lowdim_tests)
target_link_libraries(lowdim_tests PRIVATE lowdim_protocol lowdim_doctest lowdim_eigen)
target_compile_options(lowdim_tests PRIVATE -O1)  # builds sooner
add_test(NAME unit COMMAND lowdim_tests)
set_tests_properties(unit PROPERTIES TIMEOUT ${time_limit})

if(EMSCRIPTEN)
  # Node starts a thread only when the main one yields, so main() runs on another.
  target_link_options(lowdim_tests PRIVATE
    -pthread -sPROXY_TO_PTHREAD -sEXIT_RUNTIME -sENVIRONMENT=node,worker)
  set_target_properties(lowdim_tests PROPERTIES SUFFIX .cjs)
  return()
endif()

if(LOWDIM_BUILD_APP)
  target_sources(lowdim_tests PRIVATE
    unit/app/app_test.cpp unit/app/own_files_test.cpp unit/app/pages_test.cpp)
  target_link_libraries(lowdim_tests PRIVATE lowdim_app)
endif()

add_subdirectory(fuzz)

# Each tests/FOLDER/test_NAME.py is the test FOLDER/NAME, and runs the built programs as processes.
# Those in data/ need the images of LOWDIM_TEST_DATA, and are skipped without it.
set(python $ENV{LOWDIM_PYTHON})
find_program(python NAMES python3 python REQUIRED)
if(WIN32)
  set(patterns windows/test_*.py)
elseif(CMAKE_CROSSCOMPILING)
  return()
else()
  set(patterns */test_*.py)
endif()
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${patterns})
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "test_(.*)\\.py" "\\1" name ${script})
  cmake_path(GET script PARENT_PATH folder)
  if((folder STREQUAL "desktop" AND NOT LOWDIM_BUILD_APP) OR
     (folder MATCHES "^(desktop|install)$" AND NOT LINUX) OR
     (folder STREQUAL "windows" AND NOT WIN32) OR
     (folder STREQUAL "fuzz" AND NOT LOWDIM_FUZZ))
    continue()
  endif()
  add_test(NAME ${name} COMMAND ${python} -B -m unittest ${script}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS ${folder} TIMEOUT ${time_limit}
    ENVIRONMENT LOWDIM_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  if(folder STREQUAL "data")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "OK \\(skipped=")
  endif()
endforeach()
if(LOWDIM_FUZZ)
  # This leaves room for LOWDIM_FUZZ_SECONDS. Each input has a limit of its own.
  set_tests_properties(fuzz/fuzzers PROPERTIES TIMEOUT 10800)
endif()
