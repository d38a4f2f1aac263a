cmake_minimum_required(VERSION 4.4)
project(synthesize LANGUAGES CXX)

# With -DLOWDIM_GIT=URL the library is built from its repository, and otherwise it is installed.
if(LOWDIM_GIT)
  include(FetchContent)
  FetchContent_Declare(lowdim GIT_REPOSITORY ${LOWDIM_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(lowdim)
else()
  find_package(lowdim 0.1 REQUIRED)
endif()

add_executable(synthesize main.cpp)
target_link_libraries(synthesize PRIVATE lowdim::lowdim)
