gpupp_unit_test(report_test SOURCES report_test.cpp LIBRARIES gpupp_runtime)

gpupp_program_test(report.uneven SOURCES uneven.cpp ON host)
gpupp_test(report.contents "${CMAKE_COMMAND}" "-DPROGRAM=${GPUPP_TEST_PROGRAMS}/report.uneven/program"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/check_report.cmake")
set_tests_properties(report.contents PROPERTIES FIXTURES_REQUIRED report.uneven)
