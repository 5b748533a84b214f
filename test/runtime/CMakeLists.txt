find_package(OpenCL REQUIRED)
add_library(gpupp_test_shim SHARED shim.cpp)
target_compile_options(gpupp_test_shim PRIVATE -O0)
target_include_directories(gpupp_test_shim PRIVATE ${PROJECT_SOURCE_DIR})
# It defines the loader's functions itself, so the linker must be told to keep the loader behind it.
target_link_options(gpupp_test_shim PRIVATE LINKER:--no-as-needed)
target_link_libraries(gpupp_test_shim PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

gpupp_unit_test(runtime_logic_test SOURCES logic_test.cpp threads_test.cpp LIBRARIES gpupp_runtime)
gpupp_unit_test(runtime_launch_test SOURCES launch_test.cpp LIBRARIES gpupp_runtime)
gpupp_unit_test(runtime_check_test SOURCES check_test.cpp LIBRARIES gpupp_runtime)
gpupp_unit_test(runtime_footprint_test SOURCES footprint_test.cpp LIBRARIES gpupp_runtime)
gpupp_unit_test(runtime_fault_test SOURCES fault_test.cpp LIBRARIES gpupp_test_shim gpupp_runtime GTest::gmock)
# A CPU device that passes for a GPU takes the paths that only a GPU would: staging and automatic balancing.
set_property(TEST runtime_launch_test runtime_fault_test APPEND PROPERTY ENVIRONMENT
  SHIM_DEVICE=gpu LD_PRELOAD=$<TARGET_FILE:gpupp_test_shim>)

gpupp_test(runtime.core_includes_no_report
  grep -rn --exclude-dir=report "include \"runtime/report/" ${PROJECT_SOURCE_DIR}/runtime)
set_tests_properties(runtime.core_includes_no_report PROPERTIES PASS_REGULAR_EXPRESSION "^\n?$")

gpupp_program_test(runtime.process SOURCES process.cpp ON host opencl-off ENVIRONMENT OMP_NUM_THREADS=4)
gpupp_program_test(runtime.program SOURCES program.cpp ON host opencl-on ARGS threads)
set(program ${GPUPP_TEST_PROGRAMS}/runtime.program/program)
gpupp_test(runtime.conditions bash ${CMAKE_CURRENT_SOURCE_DIR}/conditions.sh ${program} $<TARGET_FILE:gpupp_test_shim>
  ${GPUPP_TEST_PROGRAMS}/runtime.abilities/program)
gpupp_test(runtime.start bash ${CMAKE_CURRENT_SOURCE_DIR}/start.sh ${program} $<TARGET_FILE:gpupp_test_shim>)
set_tests_properties(runtime.start PROPERTIES FIXTURES_REQUIRED runtime.program)
gpupp_test(runtime.oclgrind bash ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh ${program})
gpupp_program_test(runtime.abilities SOURCES abilities.cpp ON opencl-off)
set_tests_properties(runtime.conditions runtime.oclgrind PROPERTIES FIXTURES_REQUIRED "runtime.program;runtime.abilities")

# Samples for other vendors' drivers and compilers.
function(gpupp_vendor_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "COMMAND;PROGRAMS")
  list(TRANSFORM ARG_PROGRAMS PREPEND ${GPUPP_TEST_PROGRAMS}/ OUTPUT_VARIABLE folders)
  gpupp_test(${name} bash ${ARG_COMMAND} ${folders})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED "${ARG_PROGRAMS}")
endfunction()

set(without_double example.cells example.salesman lowering.generated)
gpupp_vendor_test(runtime.rusticl COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/rusticl.sh PROGRAMS ${without_double})
foreach(vendor amd intel)
  gpupp_vendor_test(runtime.compiles_for_${vendor}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/other_compilers.sh ${vendor} $<TARGET_FILE:gpupp_test_shim>
    PROGRAMS ${without_double} example.chemistry example.histogram runtime.abilities)
endforeach()
