# find_package(gpupp) gives gpupp::gpupp (the translator), gpupp::runtime and gpupp_translate().

if(CMAKE_VERSION VERSION_LESS 3.22)
  set(gpupp_NOT_FOUND_MESSAGE "gpupp needs CMake 3.22 or later")
  set(gpupp_FOUND FALSE)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(OpenMP COMPONENTS CXX)

include("${CMAKE_CURRENT_LIST_DIR}/gpupp-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/gpupp-translate.cmake")
