#!/usr/bin/env bash
# A loop calls into the target's other sources and into its libraries, each read with its own flags.
source "$(dirname "$0")/common.sh"
need ninja

mkdir -p source/app "source/inner/own headers"
cat >source/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(libraries C CXX)
add_executable(gpupp::gpupp IMPORTED GLOBAL)
set_target_properties(gpupp::gpupp PROPERTIES IMPORTED_LOCATION "$GPUPP")
add_library(gpupp::runtime INTERFACE IMPORTED GLOBAL)
target_compile_options(gpupp::runtime INTERFACE "SHELL:$("$GPUPP" --cflags)")
target_link_libraries(gpupp::runtime INTERFACE $("$GPUPP" --libs))
include("$checkout/cmake/gpupp-translate.cmake")
add_subdirectory(app)
add_library(outer outer.cpp)
add_library(project::outer ALIAS outer)
target_link_libraries(outer PRIVATE \$<\$<BOOL:0>:unused> \$<\$<BOOL:1>:inner>)
add_library(unused unused.c)
add_library(inner inner/inner.c)
target_include_directories(inner PRIVATE "inner/own headers")
target_compile_definitions(inner PRIVATE "STEP=(1 + 2)")
END
cat >source/app/CMakeLists.txt <<'END'
add_executable(main main.cpp twice.cpp)
target_compile_definitions(main PRIVATE STEP=100 ONLY_IN_MAIN)
target_link_libraries(main project::outer)
gpupp_translate(main SOURCES main.cpp)
END
cat >source/app/main.cpp <<'END'
#include <cstdio>
#include "gpu_parallelize.h"
int twice(int), outer(int);
int main() {
  int sum = 0;
  gpu for (int i = 0; i < 4; i++) sum += twice(outer(i));
  std::printf("%d\n", sum);
}
END
echo 'int twice(int i) { return 2 * i; }' >source/app/twice.cpp
echo 'extern "C" int inner(int); int outer(int i) { return inner(i) + 1; }' >source/outer.cpp
echo 'int inner(int i) { return -i; }' >source/unused.c
echo 'enum { base = 10 };' >"source/inner/own headers/base.h"
printf '%s\n' '#include "base.h"' '#ifndef ONLY_IN_MAIN' 'int inner(int i) { return base + STEP * i; }' '#endif' \
  >source/inner/inner.c

cmake -S source -B out -G Ninja >/dev/null
ninja -C out
expect_equal "the sum" 124 "$(GPUPP_DEVICE=opencl out/app/main)"

sed -i 's/10/20/' "source/inner/own headers/base.h"
ninja -C out
expect_equal "the sum after a library's header has changed" 204 "$(GPUPP_DEVICE=opencl out/app/main)"
