# The folders are those of layout.cmake and not GNUInstallDirs', because gpupp finds them from its own path.

install(TARGETS gpupp_runtime EXPORT gpupp-targets ARCHIVE DESTINATION lib INCLUDES DESTINATION include/gpupp)
install(DIRECTORY include/ DESTINATION include/gpupp)
install(FILES LICENSE DESTINATION share/doc/gpupp RENAME copyright)

if(GPUPP_BUILD_TRANSLATOR)
  set_target_properties(gpupp PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS gpupp EXPORT gpupp-targets RUNTIME DESTINATION bin)
  install(TARGETS gpupp-reader RUNTIME DESTINATION libexec/gpupp)
  install(DIRECTORY "${GPUPP_DATA_DIR}/" DESTINATION share/gpupp REGEX "/share/gpupp/(library|patterns)$" EXCLUDE)
  install(DIRECTORY preproc/library preproc/patterns DESTINATION share/gpupp)
  install(FILES "${PROJECT_BINARY_DIR}/gpupp.1" DESTINATION share/man/man1)
  install(FILES README.md CHANGELOG.md DESTINATION share/doc/gpupp)
  install(DIRECTORY docs DESTINATION share/doc/gpupp)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(package/gpupp-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT gpupp-targets NAMESPACE gpupp:: DESTINATION lib/cmake/gpupp)
install(FILES cmake/gpupp-config.cmake cmake/gpupp-translate.cmake cmake/gpupp-translate.sh
  "${PROJECT_BINARY_DIR}/package/gpupp-config-version.cmake" DESTINATION lib/cmake/gpupp)

configure_file(cmake/gpupp.pc.in package/gpupp.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/gpupp.pc" DESTINATION lib/pkgconfig)
