file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gpupp ${sources})
target_compile_definitions(gpupp PRIVATE GPUPP_VERSION="${PROJECT_VERSION}")
target_link_libraries(gpupp PRIVATE gpupp_lowering gpupp_runtime gpupp_engine)
add_dependencies(gpupp gpupp_rules)

set(man_template "${CMAKE_CURRENT_SOURCE_DIR}/gpupp.1.in")
set_property(TARGET gpupp APPEND PROPERTY LINK_DEPENDS "${man_template}")
add_custom_command(TARGET gpupp POST_BUILD
  COMMAND "${CMAKE_COMMAND}" "-DGPUPP=$<TARGET_FILE:gpupp>" "-DTEMPLATE=${man_template}"
    "-DOUTPUT=${PROJECT_BINARY_DIR}/gpupp.1" -P "${CMAKE_CURRENT_SOURCE_DIR}/man-page.cmake"
  BYPRODUCTS "${PROJECT_BINARY_DIR}/gpupp.1"
  VERBATIM)
