add_executable(gpupp_planted_faults aliases.cpp dependences.cpp main.cpp program.cpp residence.cpp sizes.cpp)
target_compile_options(gpupp_planted_faults PRIVATE -O0)

# A bundle compiles its own copy. This one gives the linters its flags.
add_library(gpupp_judge OBJECT EXCLUDE_FROM_ALL judge.cpp)
target_link_libraries(gpupp_judge PRIVATE gpupp_runtime)

gpupp_test(random.faults bash -ec [[
  "$0/../make-bundle.sh" --faults "$1" 1 60 "$2" 20
  "$2/run.sh" 550 host opencl:1
]] "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${GPUPP_TEST_PROGRAMS}/random.faults")
