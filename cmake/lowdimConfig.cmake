# find_package(lowdim) defines lowdim::lowdim.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/lowdimTargets.cmake)
