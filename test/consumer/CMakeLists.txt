# gpupp as other builds use it.
function(consumer_test name script)
  gpupp_test(consumer.${name} bash "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh"
    "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" ${ARGN})
endfunction()

consumer_test(moved_tree moved-tree)
consumer_test(flags flags)
consumer_test(libraries libraries)
consumer_test(deb deb)
consumer_test(git_url git-url)
consumer_test(runtime_alone runtime-alone)
consumer_test(gcc_warnings compilers g++)
consumer_test(clang_warnings compilers clang++)
consumer_test(gdb user-lines gdb)
consumer_test(sanitizer user-lines sanitizer)

# Both write the build tree's install manifest.
set_tests_properties(consumer.moved_tree consumer.deb PROPERTIES RESOURCE_LOCK install)
# The longest test starts first.
set_tests_properties(consumer.git_url PROPERTIES COST 1000 PROCESSORS 2 TIMEOUT 1800)
