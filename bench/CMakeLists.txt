if(NOT TARGET gpupp::gpupp)
  return()
endif()

find_package(OpenCL REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_path(GPUPP_BOOST_COMPUTE_DIR boost/compute.hpp)

file(GLOB plain_sources CONFIGURE_DEPENDS main.cpp harness/*.cpp report/*.cpp rivals/*.cpp workloads/*.cpp)
file(GLOB annotated_sources CONFIGURE_DEPENDS workloads/loops.cpp programs/*.cpp)
if(NOT GPUPP_BOOST_COMPUTE_DIR)
  list(FILTER annotated_sources EXCLUDE REGEX "/odeint\\.cpp$")
endif()
add_executable(gpupp_bench EXCLUDE_FROM_ALL ${plain_sources} ${annotated_sources})
gpupp_translate(gpupp_bench SOURCES ${annotated_sources})
set_target_properties(gpupp_bench PROPERTIES OUTPUT_NAME gpupp-bench)
target_include_directories(gpupp_bench PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(gpupp_bench PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(gpupp_bench PRIVATE OpenCL::OpenCL OpenMP::OpenMP_CXX)
target_link_options(gpupp_bench PRIVATE
  LINKER:--wrap=clCreateBuffer,--wrap=clCreateProgramWithSource,--wrap=clCreateKernel $<$<CONFIG:Release>:-s>)

if(GPUPP_BOOST_COMPUTE_DIR)
  target_include_directories(gpupp_bench SYSTEM PRIVATE "${GPUPP_BOOST_COMPUTE_DIR}")
  target_compile_definitions(gpupp_bench PRIVATE GPUPP_BENCH_BOOST)
  set(and_odeint ,odeint)
else()
  set_source_files_properties(rivals/boost_compute.cpp PROPERTIES HEADER_FILE_ONLY ON)
  message(STATUS "Boost was not found: the benchmark has no Boost.Compute column and no odeint sweep")
endif()

# One command is cheaper than CMake's CUDA language, which every configuration would have to test.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_NVCC_EXECUTABLE AND TARGET CUDA::cudart_static)
  add_custom_command(OUTPUT cuda.o
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++17 -O2 -Xcompiler -fPIC "-I${PROJECT_SOURCE_DIR}"
      -c "${CMAKE_CURRENT_SOURCE_DIR}/rivals/cuda.cu" -o cuda.o
    DEPENDS rivals/cuda.cu rivals/cuda.h workloads/fresh_bodies.h "${PROJECT_SOURCE_DIR}/examples/cells.h"
    VERBATIM)
  target_sources(gpupp_bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/cuda.o")
  target_link_libraries(gpupp_bench PRIVATE CUDA::cudart_static)
  set_source_files_properties(workloads/rows.cpp PROPERTIES COMPILE_DEFINITIONS GPUPP_BENCH_CUDA)
endif()

file(GLOB kernels CONFIGURE_DEPENDS rivals/*.cl programs/*.cl)
file(GLOB shared_headers CONFIGURE_DEPENDS workloads/*bodies.h "${PROJECT_SOURCE_DIR}/examples/*.h")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/kernels.cpp")
add_custom_command(OUTPUT "${embedded}"
  COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}" "-DINPUTS=${kernels}" "-DOUTPUT=${embedded}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/embed_kernels.cmake"
  DEPENDS ${kernels} ${shared_headers} embed_kernels.cmake
  VERBATIM)
target_sources(gpupp_bench PRIVATE "${embedded}")

# Every column and mode at a tiny size, for the answers. The test builds the program: `all` leaves it out.
gpupp_test(bench.build "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --config $<CONFIG> --target gpupp_bench)
set_tests_properties(bench.build PROPERTIES FIXTURES_SETUP bench RUN_SERIAL TRUE)
gpupp_test(bench.answers $<TARGET_FILE:gpupp_bench> --sizes 10 --small --patience 0
  --workloads cells-pivot,even,wave,tally,scatter${and_odeint} --modes copies,resident,split,host,program)
# The macro spoils the hand-written kernel's indexes, and the check must notice.
gpupp_test(bench.wrong_answer $<TARGET_FILE:gpupp_bench> --sizes 10 --workloads gather --modes copies
  --columns hand --hand-options -Dj=n --output wrong)
set_tests_properties(bench.wrong_answer PROPERTIES PASS_REGULAR_EXPRESSION "FAILED gather.*differ from the serial twin")
gpupp_test(bench.report sh "${PROJECT_SOURCE_DIR}/test/bench/report.sh" $<TARGET_FILE:gpupp_bench>)
set_tests_properties(bench.answers bench.wrong_answer bench.report PROPERTIES FIXTURES_REQUIRED bench)

add_executable(gpupp_bench_packing EXCLUDE_FROM_ALL packing/packing.cpp)
gpupp_translate(gpupp_bench_packing)
set_target_properties(gpupp_bench_packing PROPERTIES OUTPUT_NAME gpupp-bench-packing)
