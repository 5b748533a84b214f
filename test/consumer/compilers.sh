#!/usr/bin/env bash
# compilers.sh SOURCE_DIR BUILD_DIR COMPILER: translations compile without a warning as C++17 and C++20.
source "$(dirname "$0")/common.sh"
compiler=$3
need "$compiler"
"$compiler" -fopenmp -fsyntax-only -x c++ - <<<'#include <omp.h>' || { echo "Skipped: no OpenMP" && exit 77; }

eval "cflags=($("$GPUPP" --cflags))"
for source in loop/{marked_functions,struct_elements,split_auto} seed/pivot_rounds plan/{reductions,vectorize_global}; do
  "$GPUPP" "$checkout/test/conformance/$source.cpp" -o out.cpp
  for standard in 17 20; do
    echo "$source as C++$standard"
    "$compiler" -std=c++$standard -Wall -Wextra -Werror "${cflags[@]}" -c out.cpp
  done
done
