foreach(name IN ITEMS data calls heap)
  gpupp_program_test(objects.${name} SOURCES ${name}.cpp EXPECT ${name}.stdout ON host opencl-off
    TRANSLATE -std=c++20 COMPILE -std=c++20 -Wall -Wextra -Werror)
endforeach()

foreach(name IN ITEMS loop_calls_own_method struct_unused_pointer)
  gpupp_program_test(objects.${name} SOURCES ${name}.cpp EXPECT ${name}.stdout)
endforeach()

foreach(name IN ITEMS auto_copy_vector class_with_vectors vector_bool virtual_in_array virtual_tree)
  gpupp_program_test(objects.${name} SOURCES ${name}.cpp EXPECT ${name}.stdout ON opencl-on)
endforeach()

set(other "${CMAKE_CURRENT_SOURCE_DIR}/elsewhere_code.cpp")
set(factory "${CMAKE_CURRENT_SOURCE_DIR}/elsewhere_factory.cpp")
gpupp_program_test(objects.elsewhere SOURCES elsewhere.cpp ON opencl-off TRANSLATE --with "${other}" --with "${factory}"
  LINK "${other}" "${factory}" "${CMAKE_CURRENT_SOURCE_DIR}/namesakes.cpp")
gpupp_program_test(objects.idle_namesake SOURCES idle_namesake.cpp ON opencl-off COMPILE -flto
  LINK -flto "${CMAKE_CURRENT_SOURCE_DIR}/namesakes.cpp")
gpupp_program_test(objects.two_names SOURCES two_names.cpp ON host opencl-off)
gpupp_program_test(objects.failures SOURCES failures.cpp ON opencl-off LINK "${CMAKE_CURRENT_SOURCE_DIR}/unseen.cpp")

gpupp_error_test(objects.refusals SOURCE refusals.cpp EXPECT
  "refusals.cpp:22:60: error: this goes beyond the one object that a raw pointer leads to"
  "refusals.cpp:23:44: error: this changes the size of a container" "declare a solver or a work space inside the loop"
  "refusals.cpp:24:43: error: this keeps a pointer beyond the iteration"
  "refusals.cpp:25:43: error: this keeps a pointer beyond the iteration"
  "refusals.cpp:26:52: error: a device cannot run 'use_count' or 'lock'"
  "refusals.cpp:27:45: error: this changes what a 'std::shared_ptr' owns"
  "refusals.cpp:28:42: error: this follows a pointer in a union"
  "refusals.cpp:29:42: error: gpupp has seen no function that this may call"
  "refusals.cpp:30:42: error: this goes beyond the one object that a raw pointer leads to"
  "refusals.cpp:31:3: error: the loop's header may change 'lists'"
  "refusals.cpp:32:3: error: the loop's header may read what the body writes through 'lists'"
  "refusals.cpp:33:42: error: gpupp cannot tell what this pointer leads to")
gpupp_error_test(objects.heap_size SOURCE auto_copy_vector.cpp TRANSLATE -DGPUPP_HEAP_BYTES=many
  EXPECT "GPUPP_HEAP_BYTES must be a whole number from 16 to 16777216")
