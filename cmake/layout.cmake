# The build tree and the install tree have one layout, so gpupp finds its files from its own path and
# either tree can be used where it stands:
#
#   ROOT/gpupp (build tree) or ROOT/bin/gpupp (installed)
#   ROOT/include/gpupp/          include/ of the sources; its own folder, because gpupp reads what is in it
#   ROOT/lib/libgpupp_runtime.a
#   ROOT/libexec/gpupp/gpupp-reader
#   ROOT/share/gpupp/library/    preproc/library/
#   ROOT/share/gpupp/patterns/   preproc/patterns/
#   ROOT/share/gpupp/...         what the build writes under GPUPP_DATA_DIR: rules/ and prolog/

set(GPUPP_DATA_DIR "${PROJECT_BINARY_DIR}/share/gpupp")

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include" "${GPUPP_DATA_DIR}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include/gpupp" SYMBOLIC)
foreach(folder IN ITEMS library patterns)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/preproc/${folder}" "${GPUPP_DATA_DIR}/${folder}" SYMBOLIC)
endforeach()
