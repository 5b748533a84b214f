#!/usr/bin/env bash
# Builds the runtime under sanitizers and runs its tests and a threaded program. It takes a few minutes, so
# ctest leaves it out. The thread sanitizer needs clang++ with its OpenMP library (libomp-dev).
# Usage: sanitizers.sh BUILD
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$build/gpupp" "$root/test/runtime/program.cpp" -o program.cpp
export GPUPP_DEVICE=opencl GPUPP_BALANCE=on GPUPP_CACHE_DIR=$work/cache SHIM_DEVICE=gpu
# Other drivers leak, or load libraries in a way that the sanitizers refuse.
export OCL_ICD_VENDORS=pocl.icd

# build_runtime COMPILER FLAG...
build_runtime() {
  compile=("$@" -std=c++20 -g1 -fopenmp -fno-sanitize-recover=all -I"$root" -I"$root/include" -I"$build/runtime")
  rm -f ./*.o runtime.a
  find "$root/runtime" -name '*.cpp' -print0 | xargs -0 -n 4 -P "$(nproc)" "${compile[@]}" -c
  ar rcs runtime.a ./*.o
}

build_runtime g++ -fsanitize=address,undefined
# The OpenCL driver keeps much until the process ends.
printf 'leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n' >driver.supp
export LSAN_OPTIONS=suppressions=$work/driver.supp:print_suppressions=0
g++ -std=c++20 -shared -fPIC -I"$root" "$root/test/runtime/shim.cpp" -Wl,--no-as-needed -lOpenCL -o shim.so
for test in logic launch fault; do
  "${compile[@]}" "$root/test/runtime/${test}_test.cpp" runtime.a "$work/shim.so" -lgtest_main -lgmock -lgtest -lOpenCL -o test
  ./test --gtest_brief=1
done

build_runtime clang++ -fsanitize=thread
"${compile[@]}" program.cpp runtime.a -lOpenCL -o program
for device in host opencl; do
  TSAN_OPTIONS=ignore_noninstrumented_modules=1 GPUPP_DEVICE=$device GPUPP_REPORT=report.json ./program threads
done
