# The translator's sources and the fuzz targets, built by clang under ASan and UBSan. run.sh configures this.
cmake_minimum_required(VERSION 3.22)
project(gpupp_fuzz LANGUAGES C CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
find_package(SWIPL REQUIRED)
get_target_property(swipl_include swipl::libswipl INTERFACE_INCLUDE_DIRECTORIES)
cmake_path(GET swipl_include PARENT_PATH swipl_home)

get_filename_component(top ../../.. ABSOLUTE)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${top}/preproc/engine/*.cpp" "${top}/preproc/lowering/*.cpp")
list(REMOVE_ITEM sources "${top}/preproc/lowering/check.cpp")
list(APPEND sources "${top}/preproc/driver/installation.cpp" "${top}/preproc/driver/reader.cpp")
file(GLOB targets CONFIGURE_DEPENDS ../*.cpp)

add_executable(gpupp-fuzz ${sources} ${targets})
set_target_properties(gpupp-fuzz PROPERTIES CXX_STANDARD 20)
target_include_directories(gpupp-fuzz PRIVATE "${top}" "${top}/include")
target_compile_definitions(gpupp-fuzz PRIVATE
  _GLIBCXX_ASSERTIONS GPUPP_ROOT="${GPUPP_ROOT}" GPUPP_SWIPL_HOME="${swipl_home}")
set(instrumentation -fsanitize=address,undefined,fuzzer -fno-sanitize-recover=all)
target_compile_options(gpupp-fuzz PRIVATE ${instrumentation} -fno-sanitize-coverage=trace-cmp -gline-tables-only)
target_link_options(gpupp-fuzz PRIVATE ${instrumentation})
target_link_libraries(gpupp-fuzz PRIVATE PkgConfig::PCRE2 swipl::libswipl)
target_precompile_headers(gpupp-fuzz PRIVATE
  <algorithm> <functional> <map> <memory> <optional> <set> <string> <unordered_map> <vector>)
