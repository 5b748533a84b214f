gpupp_unit_test(lowering.translation SOURCES translation_test.cpp LIBRARIES gpupp_lowering)

set(strict -std=c++17 -Wall -Wextra -Werror)
gpupp_program_test(lowering.host_plans SOURCES host_plans.cpp host_plans_other.cpp ON default COMPILE ${strict})
gpupp_program_test(lowering.device_groups SOURCES device_groups.cpp ON opencl-auto COMPILE ${strict})
gpupp_program_test(lowering.in_place SOURCES in_place.cpp ON host opencl-off COMPILE ${strict})
gpupp_program_test(lowering.generated SOURCES generated.cpp generated_other.cpp ON host opencl-off opencl-on
  COMPILE ${strict})
gpupp_program_test(lowering.large_locals SOURCES large_locals.cpp ON opencl-off COMPILE ${strict})

gpupp_test(lowering.device_groups.failures
  sh "${CMAKE_CURRENT_SOURCE_DIR}/failures.sh" "${GPUPP_TEST_PROGRAMS}/lowering.device_groups/program")
set_tests_properties(lowering.device_groups.failures PROPERTIES FIXTURES_REQUIRED lowering.device_groups)
gpupp_test(lowering.check sh "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${CMAKE_CURRENT_SOURCE_DIR}")
gpupp_error_test(lowering.wrong_argument SOURCE wrong_argument.cpp COMPILER EXPECT "wrong_argument.cpp:6:"
  "parameter 'n' differs" "parameter 'a' differs" "parameter 'sum' differs" "the device does not know this type")
