# The inputs end in .cc to keep clang-tidy away: their odd C++ is what is tested.
find_program(GPUPP_SWIPL swipl REQUIRED)
foreach(unit IN ITEMS facts errors macros sources against_compiler)
  gpupp_test(reader.${unit} "${GPUPP_SWIPL}" -g run_tests -t halt --on-error=status --on-warning=status
    "${CMAKE_CURRENT_SOURCE_DIR}/${unit}.plt")
endforeach()
