# cmake -DGPUPP=PROGRAM -DTEMPLATE=FILE -DOUTPUT=FILE -P man-page.cmake
# The man page takes its options from --help, so that they are kept in one place.
execute_process(COMMAND "${GPUPP}" --help OUTPUT_VARIABLE help OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "Translation:\n.*" options "${help}")
string(REPLACE "\\" "\\e" options "${options}")
string(REPLACE "-" "\\-" options "${options}")
configure_file("${TEMPLATE}" "${OUTPUT}" @ONLY)
