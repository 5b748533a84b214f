gpupp_program_test(extension.units SOURCES units.cpp EXPECT units.stdout ON default)
gpupp_error_test(extension.twice SOURCE twice.cpp
  EXPECT "twice.cpp:6:10: error: the label \"up\" is used twice" "twice.cpp:5:10: note: its first use is here")
gpupp_test(extension.rules "${PROJECT_BINARY_DIR}/gpupp" --test-rules "${CMAKE_CURRENT_SOURCE_DIR}/string_switch.plt")
