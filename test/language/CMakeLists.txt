# The statements of docs/meta-language.md, each on a small input.
file(GLOB files CONFIGURE_DEPENDS *.cases)
foreach(file IN LISTS files)
  cmake_path(GET file STEM subject)
  gpupp_test(language.${subject} bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${file}")
endforeach()

gpupp_program_test(language.planning_c SOURCES planning_c.cpp EXPECT planning_c.stdout ON default
  COMPILE -include gpupp/planning_c.h)
