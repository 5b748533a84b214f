# A golden file shows that a translation has changed; running it shows that it is right.
foreach(name counted captured nest scatter)
  gpupp_test(golden.${name}.text bash "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" ${name})
  gpupp_program_test(golden.${name} SOURCES ${name}.cpp EXPECT ${name}.stdout ON host opencl-off
    COMPILE -std=c++17 -Wall -Wextra -Werror)
endforeach()

gpupp_test(golden.errors bash "${CMAKE_CURRENT_SOURCE_DIR}/errors.sh")
