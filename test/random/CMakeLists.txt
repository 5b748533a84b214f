file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
add_executable(gpupp_random_programs ${sources})
target_compile_options(gpupp_random_programs PRIVATE -O0)

gpupp_test(random.programs bash -ec [[
  "$0/make-bundle.sh" "$1" 1 30 "$2" 15
  "$2/run.sh" 550 host opencl
]] "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${GPUPP_TEST_PROGRAMS}/random")
