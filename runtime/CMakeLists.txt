find_package(OpenCL REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB kernel_files CONFIGURE_DEPENDS kernels/*.cl)
add_library(gpupp_runtime STATIC ${sources})
add_library(gpupp::runtime ALIAS gpupp_runtime)
set_target_properties(gpupp_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_NAME runtime)
target_include_directories(gpupp_runtime
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(gpupp_runtime INTERFACE cxx_std_17)
target_link_libraries(gpupp_runtime PUBLIC OpenMP::OpenMP_CXX PRIVATE OpenCL::OpenCL)

include(random/random.cmake OPTIONAL)

set(embedded ${CMAKE_CURRENT_BINARY_DIR}/kernel_files.inc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} "-DFILES=${kernel_files}" -DOUTPUT=${embedded} -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${kernel_files} embed.cmake
  VERBATIM)
target_sources(gpupp_runtime PRIVATE ${embedded})
