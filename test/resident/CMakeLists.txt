gpupp_unit_test(resident_test SOURCES resident_test.cpp LIBRARIES gpupp_runtime ${CMAKE_DL_LIBS})
# As a GPU, the device gets staged copies.
gpupp_test(resident_test.staged resident_test --gtest_filter=Places/*:*.ReadOnly*)
set_property(TEST resident_test.staged APPEND PROPERTY ENVIRONMENT
  SHIM_DEVICE=gpu LD_PRELOAD=$<TARGET_FILE:gpupp_test_shim>)
# As on NVIDIA's, a kernel delivers the loose bytes.
gpupp_test(resident_test.delivered resident_test --gtest_filter=Places/*)
set_property(TEST resident_test.delivered APPEND PROPERTY ENVIRONMENT
  SHIM_DEVICE=gpu,host_buffers LD_PRELOAD=$<TARGET_FILE:gpupp_test_shim>)
add_dependencies(resident_test gpupp_test_shim)
