# The ways to add a test. Programs are translated and compiled by ctest, with the commands that a user
# types, so a fault in the translator fails a test and not the build.

find_package(GTest REQUIRED)

set(GPUPP_TEST_DRIVER "${PROJECT_SOURCE_DIR}/test/driver")
set(GPUPP_TEST_PROGRAMS "${PROJECT_BINARY_DIR}/test/programs")
# The ENVIRONMENT of every test: the tools under test, and kernel caches inside the build tree.
set(GPUPP_TEST_ENVIRONMENT
  "GPUPP=${PROJECT_BINARY_DIR}/gpupp"
  "CXX=${CMAKE_CXX_COMPILER}"
  "CXX_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
  "CXXFLAGS=${CMAKE_CXX_FLAGS}"
  "GPUPP_CACHE_DIR=${PROJECT_BINARY_DIR}/test/cache/gpupp"
  "POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/test/cache/pocl"
  "OMP_WAIT_POLICY=passive")

# gpupp_test(NAME COMMAND...): any command, in the test environment. Exit status 77 means skipped.
function(gpupp_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "")
  add_test(NAME ${name} COMMAND ${ARG_UNPARSED_ARGUMENTS})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${GPUPP_TEST_ENVIRONMENT}" SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# gpupp_unit_test(NAME SOURCES ... LIBRARIES ...): one GoogleTest program, one ctest entry.
function(gpupp_unit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  target_compile_options(${name} PRIVATE -O0)
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gtest_main)
  gpupp_test(${name} ${name})
endfunction()

function(gpupp_write_lines file)
  list(TRANSFORM ARGN APPEND "\n")
  list(JOIN ARGN "" text)
  file(GENERATE OUTPUT "${file}" CONTENT "${text}")
endfunction()

# gpupp_program_test(NAME SOURCES file...
#   [EXPECT file]             its standard output; without this, exit status 0 is the test
#   [ON setting...]           host, opencl-on, opencl-off, opencl-refill, opencl-auto (GPUPP_DEVICE-GPUPP_BALANCE),
#                             or default (neither is set); without this, host opencl-on opencl-off
#   [TRANSLATE flag...] [COMPILE flag...] [LINK flag...]     compiled with -O0 unless COMPILE says otherwise
#   [ARGS argument...] [ENVIRONMENT NAME=value...])
#
# Adds the test NAME.build, which makes ${GPUPP_TEST_PROGRAMS}/NAME/program and sets up the fixture NAME,
# and a test NAME.SETTING for each setting.
function(gpupp_program_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "EXPECT" "SOURCES;ON;TRANSLATE;COMPILE;LINK;ARGS;ENVIRONMENT")
  if(NOT ARG_ON)
    set(ARG_ON host opencl-on opencl-off)
  endif()
  set(sources)
  foreach(source IN LISTS ARG_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    list(APPEND sources "${source}")
  endforeach()

  set(folder "${GPUPP_TEST_PROGRAMS}/${name}")
  gpupp_write_lines("${folder}/arguments" ${ARG_ARGS})
  gpupp_write_lines("${folder}/environment" ${ARG_ENVIRONMENT})
  if(ARG_EXPECT)
    configure_file("${ARG_EXPECT}" "${folder}/expected" COPYONLY)
  else()
    file(REMOVE "${folder}/expected")
  endif()

  gpupp_test(${name}.build bash "${GPUPP_TEST_DRIVER}/build-program.sh" "${folder}" ${sources}
    --translate ${ARG_TRANSLATE} --compile ${ARG_COMPILE} --link ${ARG_LINK})
  set_tests_properties(${name}.build PROPERTIES FIXTURES_SETUP ${name})
  if(ARG_ON MATCHES "opencl")
    set_tests_properties(${name}.build PROPERTIES LABELS device-program)
  endif()
  foreach(setting IN LISTS ARG_ON)
    gpupp_test(${name}.${setting} bash "${GPUPP_TEST_DRIVER}/run-program.sh" "${folder}" ${setting})
    set_tests_properties(${name}.${setting} PROPERTIES FIXTURES_REQUIRED ${name})
  endforeach()
endfunction()

# gpupp_error_test(NAME SOURCE file EXPECT text... [COMPILER] [TRANSLATE flag...] [COMPILE flag...])
#
# gpupp must exit with status 1, write nothing to standard output and say every text, such as
# "file.cpp:7:3: error: ...". With COMPILER, translation must succeed and the compiler must refuse instead.
function(gpupp_error_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "COMPILER" "SOURCE" "EXPECT;TRANSLATE;COMPILE")
  cmake_path(ABSOLUTE_PATH ARG_SOURCE)
  set(stage translator)
  if(ARG_COMPILER)
    set(stage compiler)
  endif()
  gpupp_test(${name} bash "${GPUPP_TEST_DRIVER}/expect-error.sh" ${stage} "${ARG_SOURCE}"
    --translate ${ARG_TRANSLATE} --compile ${ARG_COMPILE} --expect ${ARG_EXPECT})
endfunction()
