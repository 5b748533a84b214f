# Writes OUTPUT, the entries of a table of {name, text} for the files in the list FILES.
set(entries "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  file(READ "${file}" text)
  string(APPEND entries "{\"${name}\", R\"gpupp_kernel(${text})gpupp_kernel\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "${entries}")
