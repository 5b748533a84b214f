# preproc/library, built for the host and compared with the host's own libraries.
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/preproc/library/*.c")
add_library(gpupp_library_on_host MODULE ${sources})
target_compile_options(gpupp_library_on_host PRIVATE -O0 -fno-builtin -Wdouble-promotion -Wfloat-conversion)
target_link_options(gpupp_library_on_host PRIVATE LINKER:-Bsymbolic)
target_link_libraries(gpupp_library_on_host PRIVATE m)

gpupp_unit_test(library.host SOURCES library_test.cpp LIBRARIES ${CMAKE_DL_LIBS})
target_compile_definitions(library.host PRIVATE GPUPP_LIBRARY="$<TARGET_FILE:gpupp_library_on_host>")
add_dependencies(library.host gpupp_library_on_host)

gpupp_test(library.linked bash "${CMAKE_CURRENT_SOURCE_DIR}/linked.sh" $<TARGET_FILE:gpupp-reader>)
