foreach(script dialect rule_files guard limits test_runner upgrade)
  gpupp_test(prolog.${script} bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh")
endforeach()

foreach(unit library check)
  gpupp_test(prolog.${unit} "${PROJECT_BINARY_DIR}/gpupp" --test-rules "${CMAKE_CURRENT_SOURCE_DIR}/${unit}.plt")
endforeach()

gpupp_test(prolog.original_header bash "${CMAKE_CURRENT_SOURCE_DIR}/original_header.sh" "${GPUPP_ORIGINAL_HEADER_DIR}")
