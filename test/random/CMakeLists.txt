file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
add_executable(gpupp_random_programs ${sources})
target_compile_options(gpupp_random_programs PRIVATE -O0)

function(random_test name first last in_a_file)
  gpupp_test(random.${name} bash -ec [[
    "$0/make-bundle.sh" "$1" "$3" "$4" "$2" "$5"
    "$2/run.sh" 550 host opencl
  ]] "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${GPUPP_TEST_PROGRAMS}/random.${name}"
    ${first} ${last} ${in_a_file})
endfunction()

random_test(programs 16 30 8)
random_test(ordinary 10001 10008 4)

add_subdirectory(faults)
