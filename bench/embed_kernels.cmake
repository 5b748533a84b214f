# cmake -DROOT=project -DINPUTS=NAME.cl;... -DOUTPUT=file.cpp -P embed_kernels.cmake
# Defines bench::kernels::NAME as the text of NAME.cl. A line `#include "header"` stands for the header's common
# block, respelt as OpenCL C, so that a rival's kernel and the annotated loop share one copy of the arithmetic.
function(read_common_block header out_block)
  file(READ "${header}" block)
  string(REGEX REPLACE ".*#pragma plan common begin(.*)#pragma plan common end.*" "\\1" block "${block}")
  string(REGEX REPLACE "\\$ |inline |std::|gpupp::" "" block "${block}")
  string(REPLACE "constexpr" "__constant" block "${block}")
  string(REGEX REPLACE "\nstruct ([A-Za-z]+) {" "\ntypedef struct \\1 \\1;\nstruct \\1 {" block "${block}")
  # In these headers a pointer to const always points into a shared array.
  string(REGEX REPLACE "(__global )?(const [A-Za-z]+\\*)" "__global \\2" block "${block}")
  set(${out_block} "${block}" PARENT_SCOPE)
endfunction()

set(source "#include \"bench/rivals/kernels.h\"\n")
foreach(input IN LISTS INPUTS)
  file(READ "${input}" text)
  while(text MATCHES "#include \"([^\"]+)\"")
    set(line "${CMAKE_MATCH_0}")
    read_common_block("${ROOT}/${CMAKE_MATCH_1}" block)
    string(REPLACE "${line}" "${block}" text "${text}")
  endwhile()
  get_filename_component(name "${input}" NAME_WE)
  string(APPEND source "const char* const bench::kernels::${name} = R\"cl(${text})cl\";\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}")
