#!/bin/bash
# Planning C's own gpu_parallelize.h, in the folder $1, earns no warning.
. "$(dirname "$0")/common.sh"

if [ ! -e "$1/gpu_parallelize.h" ]; then
  echo "No gpu_parallelize.h in '$1'"
  exit 77
fi
options=(-I "$1")
for program in "$tests"/../conformance/seed/*.cpp; do
  cp "$program" in.cpp
  translate
  [ $status = 0 ] && [ ! -s err ] || fail "$program"
done

finish
