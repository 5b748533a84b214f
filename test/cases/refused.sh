#!/usr/bin/env bash
# refused.sh SOURCE
# Its translation, or else its run on an OpenCL device, must fail with the text after "// ERROR: " and the file's name.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

if "$GPUPP" "$1" -o "$scratch/out.cpp" 2>"$scratch/errors"; then
  eval "flags=($("$GPUPP" --cflags --libs))"
  "$CXX" -iquote "$(dirname "$1")" "$scratch/out.cpp" "${flags[@]}" -o "$scratch/program"
  if GPUPP_DEVICE=opencl "$scratch/program" 2>"$scratch/errors"; then
    echo "FAILED: the program ran to its end"
    exit 1
  fi
fi
cat "$scratch/errors"
grep -qF -- "$(sed -n 's|^// ERROR: ||p' "$1")" "$scratch/errors"
grep -qE "$(basename "$1"):[0-9]+" "$scratch/errors"
