gpupp_unit_test(loop.trip_count SOURCES trip_count_test.cpp LIBRARIES gpupp_runtime)

set(strict -std=c++17 -Wall -Wextra -Werror)
gpupp_program_test(loop.headers SOURCES headers.cpp ON host COMPILE ${strict})
gpupp_program_test(loop.devices SOURCES devices.cpp other_unit.cpp ON host opencl-off COMPILE ${strict})
gpupp_program_test(loop.twin SOURCES devices.cpp other_unit.cpp ON host TRANSLATE --serial
  COMPILE -DTWIN)
gpupp_program_test(loop.refill SOURCES refill.cpp ON host opencl-refill opencl-on opencl-off COMPILE ${strict}
  ENVIRONMENT OMP_NUM_THREADS=3)
gpupp_program_test(loop.spread SOURCES spread.cpp ON opencl-auto COMPILE ${strict}
  ENVIRONMENT SHIM_DEVICE=gpu LD_PRELOAD=$<TARGET_FILE:gpupp_test_shim>)
gpupp_program_test(loop.refused_launch SOURCES refused_launch.cpp ON opencl-off COMPILE ${strict}
  ENVIRONMENT SHIM_DEVICE=gpu,clEnqueueNDRangeKernel LD_PRELOAD=$<TARGET_FILE:gpupp_test_shim>)
# A real GPU starts the kernel, so the bundle leaves it out.
set_tests_properties(loop.refused_launch.build PROPERTIES LABELS "")
gpupp_test(loop.hot_loops gpupp --stop-after=meta "${CMAKE_CURRENT_SOURCE_DIR}/hot_loops.cpp")
set_tests_properties(loop.hot_loops PROPERTIES PASS_REGULAR_EXPRESSION
  "hot_loop.[0-9]+, [0-9]+, false, true, true.*hot_loop.[0-9][0-9], [0-9][0-9][0-9][0-9]?, false, true, false")
gpupp_program_test(loop.output SOURCES output.cpp EXPECT output.stdout ON host opencl-refill opencl-on
  COMPILE ${strict} ENVIRONMENT OMP_NUM_THREADS=3)
gpupp_program_test(loop.deep_recursion SOURCES deep_recursion.cpp ON opencl-off COMPILE ${strict}
  ENVIRONMENT GPUPP_STACK_BYTES=4000000)
gpupp_program_test(loop.plain SOURCES plain.cpp EXPECT plain.stdout ON host)
gpupp_program_test(loop.near_misses SOURCES near_misses.cpp ON opencl-off COMPILE ${strict})
gpupp_program_test(loop.scopes SOURCES scopes.cpp EXPECT scopes.stdout ON host opencl-off)
gpupp_program_test(loop.partners SOURCES partners.cpp ON host opencl-off COMPILE ${strict})

gpupp_error_test(loop.mismatches SOURCE mismatches.cpp COMPILER EXPECT
  "mismatches.cpp:7:" "'doubles' is not an array, a pointer or a contiguous container of 'float'"
  "mismatches.cpp:10:" "'pointer' does not know its length"
  "mismatches.cpp:13:" "'longs' is listed as 'std::vector<int>'"
  "mismatches.cpp:17:" "the inner sizes of 'grid' must be constants")
add_subdirectory(verdicts)
