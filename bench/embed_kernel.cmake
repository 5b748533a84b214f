# cmake -DROOT=project -DINPUT=NAME.cl -DOUTPUT=file.cpp -P embed_kernel.cmake
# Defines bench::kernels::NAME as the text of NAME.cl. A line `#include "header"` stands for the header's common
# block, respelt as OpenCL C, so that a rival's kernel and the annotated loop share one copy of the arithmetic.
file(READ "${INPUT}" text)
while(text MATCHES "#include \"([^\"]+)\"")
  set(line "${CMAKE_MATCH_0}")
  file(READ "${ROOT}/${CMAKE_MATCH_1}" block)
  string(REGEX REPLACE ".*#pragma plan common begin(.*)#pragma plan common end.*" "\\1" block "${block}")
  string(REGEX REPLACE "\\$ |inline |std::" "" block "${block}")
  string(REPLACE "constexpr" "__constant" block "${block}")
  string(REGEX REPLACE "\nstruct ([A-Za-z]+) {" "\ntypedef struct \\1 \\1;\nstruct \\1 {" block "${block}")
  string(REPLACE "${line}" "${block}" text "${text}")
endwhile()
get_filename_component(name "${INPUT}" NAME_WE)
file(WRITE "${OUTPUT}"
  "#include \"bench/rivals/kernels.h\"\nconst char* const bench::kernels::${name} = R\"cl(${text})cl\";\n")
