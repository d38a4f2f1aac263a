# The programs, a desktop entry, and the library with its CMake package. All paths are relative, so
# the tree can be moved.
include(CMakePackageConfigHelpers)
if(WIN32)
  # Whoever opens the zip sees the two programs at once.
  set(CMAKE_INSTALL_BINDIR .)
  set(CMAKE_INSTALL_DOCDIR docs)
endif()
include(GNUInstallDirs)

install(TARGETS lowdim_cli)
if(TARGET lowdim_desktop)
  install(TARGETS lowdim_desktop)
endif()
if(TARGET lowdim_desktop AND LINUX)
  install(FILES native/install/lowdim.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
  install(FILES native/install/lowdim.svg
    DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

if(TARGET lowdim_bundle)
  install(FILES ${PROJECT_BINARY_DIR}/lib/liblowdim.a TYPE LIB)
  install(DIRECTORY core/include/lowdim TYPE INCLUDE)
  target_link_libraries(lowdim_public
    INTERFACE $<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/liblowdim.a>)
  install(TARGETS lowdim_public EXPORT lowdim INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lowdim)
  install(EXPORT lowdim NAMESPACE lowdim:: FILE lowdimTargets.cmake DESTINATION ${package_folder})
  write_basic_package_version_file(lowdimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(FILES cmake/lowdimConfig.cmake ${PROJECT_BINARY_DIR}/lowdimConfigVersion.cmake
    DESTINATION ${package_folder})
endif()

install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs/ examples TYPE DOC)
install(FILES assets/README.md assets/fonts/OFL.txt DESTINATION ${CMAKE_INSTALL_DOCDIR}/licenses/assets)
install(DIRECTORY ${PROJECT_BINARY_DIR}/licenses TYPE DOC PATTERN doctest EXCLUDE)

if(WIN32)
  set(CPACK_GENERATOR ZIP)
else()
  set(CPACK_GENERATOR TGZ)
endif()
set(CPACK_PACKAGE_FILE_NAME lowdim-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
include(CPack)
