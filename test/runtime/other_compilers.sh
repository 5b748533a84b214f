#!/usr/bin/env bash
# Compiles the kernels of test programs, and the runtime's, for a GPU that is not there.
# Usage: other_compilers.sh amd|intel SHIM FOLDER..., each of a gpupp_program_test.
set -euo pipefail
case $1 in
  amd)
    compiler=$(command -v clang-19 || command -v clang) || exit 77
    compile=("$compiler" -cl-std=CL1.2 --target=amdgcn-amd-amdhsa -mcpu=gfx906 -nogpulib -w -O2 -o kernel.o -c)
    ;;
  intel)
    compiler=$(command -v ocloc) || exit 77
    compile=("$compiler" compile -q -device skl -options -w -file)
    ;;
esac
shim=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for folder in "${@:3}"; do
  mapfile -t arguments <"$folder/arguments"
  env LD_PRELOAD="$shim" SHIM_SOURCES="$work" GPUPP_CACHE_DIR= GPUPP_DEVICE=opencl GPUPP_BALANCE=on \
    "$folder/program" "${arguments[@]}" >/dev/null
done
for source in *.cl; do
  "${compile[@]}" "$source"
done
