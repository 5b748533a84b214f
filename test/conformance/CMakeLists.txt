# Each program prints its .stdout.

# conformance_tests(SUITE FOLDER options of gpupp_program_test...)
function(conformance_tests suite folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    gpupp_program_test(conformance.${suite}.${name} SOURCES "${source}" EXPECT ${folder}/${name}.stdout ${ARGN})
  endforeach()
endfunction()

# The serial twin of control_flow.cpp has the two warnings that are let through.
conformance_tests(loop loop TRANSLATE -passes 2
  COMPILE -Wall -Wextra -Werror -Wno-dangling-else -Wno-implicit-fallthrough)
conformance_tests(seed seed TRANSLATE -passes 2)
conformance_tests(meta meta ON default)
conformance_tests(plan plan ON opencl)

# Planning C's own gpu_parallelize.h is not ours to distribute.
set(GPUPP_ORIGINAL_HEADER_DIR "${PROJECT_SOURCE_DIR}/../shared/seeds"
  CACHE PATH "The folder of Planning C's own gpu_parallelize.h, to test that it runs unchanged")
if(EXISTS "${GPUPP_ORIGINAL_HEADER_DIR}/gpu_parallelize.h")
  conformance_tests(original seed TRANSLATE -passes 2 "-I${GPUPP_ORIGINAL_HEADER_DIR}" ON opencl)
else()
  gpupp_test(conformance.original sh -c "echo 'No gpu_parallelize.h in GPUPP_ORIGINAL_HEADER_DIR' && exit 77")
endif()
