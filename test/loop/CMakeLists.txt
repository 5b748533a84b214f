foreach(unit header values arrays reductions)
  gpupp_test(loop.rules.${unit} "${PROJECT_BINARY_DIR}/gpupp" --test-rules "${CMAKE_CURRENT_SOURCE_DIR}/${unit}.plt")
endforeach()

gpupp_unit_test(loop.trip_count SOURCES trip_count_test.cpp LIBRARIES gpupp_runtime)

set(strict -std=c++17 -Wall -Wextra -Werror)
gpupp_program_test(loop.headers SOURCES headers.cpp ON host COMPILE ${strict})
gpupp_program_test(loop.devices SOURCES devices.cpp other_unit.cpp ON host opencl-off COMPILE ${strict})
gpupp_program_test(loop.twin SOURCES devices.cpp other_unit.cpp ON host TRANSLATE --serial)
