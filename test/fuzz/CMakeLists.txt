# A short seeded run of each fuzz target. run.sh also makes long ones.

# Never built: it gives the linter these files' compile commands.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(gpupp_fuzz_targets OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(gpupp_fuzz_targets PRIVATE gpupp_lowering)
target_compile_definitions(gpupp_fuzz_targets PRIVATE GPUPP_ROOT="${PROJECT_BINARY_DIR}")

execute_process(COMMAND clang++ --print-runtime-dir
  OUTPUT_VARIABLE clang_runtime OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(GLOB libfuzzer "${clang_runtime}/libclang_rt.fuzzer*.a")
if(NOT libfuzzer)
  message(STATUS "clang++ with libFuzzer was not found: the parsers are not fuzzed")
  return()
endif()

set(run bash "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" "${PROJECT_BINARY_DIR}")
gpupp_test(fuzz.build ${run} build)
set_tests_properties(fuzz.build PROPERTIES FIXTURES_SETUP fuzz PROCESSORS 2)

function(gpupp_fuzz_test target runs)
  gpupp_test(fuzz.${target} ${run} ${target} -seed=1 -runs=${runs})
  set_tests_properties(fuzz.${target} PROPERTIES FIXTURES_REQUIRED fuzz)
endfunction()

gpupp_fuzz_test(pattern 2000)
gpupp_fuzz_test(balance 5000)
gpupp_fuzz_test(directives 300)
gpupp_fuzz_test(lowering 300)
gpupp_fuzz_test(loop 25)
