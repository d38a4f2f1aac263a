# The extension module of the Python package. pyproject.toml builds it.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(lowdim_python NB_SUPPRESS_WARNINGS module.cpp)
set_target_properties(lowdim_python PROPERTIES OUTPUT_NAME _core)
lowdim_compile_options(lowdim_python)
target_link_libraries(lowdim_python PRIVATE lowdim_engine lowdim_system)
if(LINUX)
  # Python may have loaded an older C++ library, or another zlib, before us.
  target_link_options(lowdim_python PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

install(TARGETS lowdim_python LIBRARY DESTINATION lowdim COMPONENT python)
install(DIRECTORY ${PROJECT_BINARY_DIR}/licenses DESTINATION lowdim COMPONENT python)
install(FILES ${PROJECT_SOURCE_DIR}/assets/README.md ${PROJECT_SOURCE_DIR}/assets/fonts/OFL.txt
  DESTINATION lowdim/licenses/assets COMPONENT python)
