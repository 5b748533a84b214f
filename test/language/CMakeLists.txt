# The statements of docs/meta-language.md, each on a small input.
file(GLOB files CONFIGURE_DEPENDS *.cases)
foreach(file IN LISTS files)
  cmake_path(GET file STEM subject)
  gpupp_test(language.${subject} bash "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${file}")
endforeach()
