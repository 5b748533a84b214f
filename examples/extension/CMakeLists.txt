gpupp_program_test(extension.units SOURCES units.cpp EXPECT units.stdout ON default)
gpupp_test(extension.rules "${PROJECT_BINARY_DIR}/gpupp" --test-rules "${CMAKE_CURRENT_SOURCE_DIR}/string_switch.plt")

# The mistake that the tutorial makes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS units.cpp)
file(READ units.cpp program)
string(REPLACE [[case "km"]] [[case "m"]] program "${program}")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/units.cpp" "${program}")
gpupp_error_test(extension.label-twice SOURCE "${CMAKE_CURRENT_BINARY_DIR}/units.cpp"
  TRANSLATE -I "${CMAKE_CURRENT_SOURCE_DIR}"
  EXPECT "units.cpp:10:10: error: the label \"m\" is used twice" "units.cpp:7:10: note: its first use is here")
