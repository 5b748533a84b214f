#!/usr/bin/env bash
# Runs test programs on Mesa's rusticl, a second OpenCL implementation. They must do without double.
# Usage: rusticl.sh FOLDER..., each of a gpupp_program_test.
set -euo pipefail
export RUSTICL_ENABLE=llvmpipe MESA_SHADER_CACHE_DIR=$GPUPP_CACHE_DIR-mesa
[[ $("$GPUPP" --devices) == *llvmpipe* ]] || exit 77
for folder; do
  for balance in off on; do
    bash "$(dirname "$0")/../driver/run-program.sh" "$folder" "llvmpipe-$balance"
  done
done
