#!/usr/bin/env bash
# gpupp_translate hands gpupp the compiler, the standard and the macros that the compiler gets.
source "$(dirname "$0")/common.sh"
need ninja

mkdir source
touch source/main.cpp
printf '%s\n' '#!/bin/sh' 'printf "[%s]" "$@" >"$(dirname "$0")/arguments"' >recorder
chmod +x recorder
cat >source/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(flags CXX)
add_executable(gpupp::gpupp IMPORTED)
set_target_properties(gpupp::gpupp PROPERTIES IMPORTED_LOCATION "$scratch/recorder")
add_library(gpupp::runtime INTERFACE IMPORTED)
target_compile_features(gpupp::runtime INTERFACE \${FEATURE})
include("$checkout/cmake/gpupp-translate.cmake")
add_executable(main main.cpp)
target_compile_options(main PRIVATE \${OPTIONS})
gpupp_translate(main)
END

# translate CMAKE_OPTION...: the standard must be the last on the compiler's own command line.
translate() {
  cmake -S source -B out -G Ninja -DCMAKE_BUILD_TYPE=Release "$@" >/dev/null
  ninja -C out -t commands main >commands
  (cd out && sh -c "$(grep -m 1 -o 'sh [^ ]*gpupp-translate.sh .* -o [^ ]* [^ ]*main.cpp' ../commands)")
  expect_equal "standard for $*" "$(grep -e ' -c ' commands | grep -o -e '-std=[^ ]*' | tail -n 1)" \
    "$(grep -o -e '-std=[^]]*' arguments)"
}

translate -DFEATURE=cxx_std_17 '-DOPTIONS=-funsigned-char;-Wall;-isystem;/a b'
expect_text "^\[--compiler\]\[\"[^\"]*\" -funsigned-char\].*\[-DNDEBUG\]\[-isystem\]\[/a b\]" arguments
translate -DFEATURE=cxx_std_20
translate -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_EXTENSIONS=OFF
translate -DFEATURE=cxx_std_17 -DOPTIONS=-std=gnu++20
translate -DCMAKE_CXX_STANDARD=23 -DOPTIONS=
