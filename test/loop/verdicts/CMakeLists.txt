find_program(GPUPP_SWIPL swipl REQUIRED)

foreach(cases arrays edges headers objects pointers ranges reductions values work_arrays)
  gpupp_test(loop.verdicts.${cases} "${GPUPP_SWIPL}" "${CMAKE_CURRENT_SOURCE_DIR}/check.pl"
    "${CMAKE_CURRENT_SOURCE_DIR}/${cases}.cases" "${GPUPP_TEST_PROGRAMS}/loop.verdicts.${cases}")
endforeach()
