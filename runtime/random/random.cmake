# Makes <gpupp/philox.cl> from the installed Random123, so that host and device run one text.

find_path(GPUPP_RANDOM123_DIR Random123/philox.h)
set(philox ${CMAKE_CURRENT_BINARY_DIR}/philox.cl)

if(GPUPP_RANDOM123_DIR)
  set(header ${GPUPP_RANDOM123_DIR}/Random123/philox.h)
  execute_process(
    COMMAND ${CMAKE_C_COMPILER} -E -P -undef -nostdinc -x c -D__OPENCL_VERSION__=120 -DR123_USE_PHILOX_64BIT=0
            "-DR123_STATIC_INLINE=static inline" ${header}
    OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
  file(READ ${header} source)
  string(FIND "${source}" "*/" end)
  string(SUBSTRING "${source}" 0 ${end} licence)
  set(text "${licence}*/\n${text}")
  set_source_files_properties(random/random.cpp PROPERTIES COMPILE_DEFINITIONS GPUPP_HAS_RANDOM123)
  target_include_directories(gpupp_runtime SYSTEM PRIVATE ${GPUPP_RANDOM123_DIR})
else()
  message(STATUS "Random123 not found: gpupp::random_bits and gpupp::random_uniform will throw")
  set(text "#error gpupp was built without Random123; install it and build gpupp again\n")
endif()

file(WRITE ${philox}.new "${text}")
file(COPY_FILE ${philox}.new ${philox} ONLY_IF_DIFFERENT)
list(APPEND kernel_files ${philox})
