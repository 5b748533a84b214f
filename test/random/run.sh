#!/usr/bin/env bash
# run.sh SECONDS DEVICE[:FILES]...
# Compiles and runs the bundle that it lies in, on all cores, and starts no file after SECONDS. DEVICE is
# `host` or part of a device's name; with FILES, only so many files run there. Every fifth gets -O2.
set -uo pipefail
shopt -s nullglob
cd "$(dirname "$0")" || exit

export deadline=$(($(date +%s) + $1)) devices=${*:2}
export compiler="${CXX:-g++} ${CXXFLAGS:-} -std=c++20 -w -fopenmp -I. -Iinclude"
export GPUPP_CACHE_DIR='' POCL_CACHE_DIR=$PWD/pocl OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
export POCL_MAX_PTHREAD_COUNT=3 POCL_CPU_MAX_CU_COUNT=3 # PoCL's old and new names.

run_file() {
  local number=$1 name=${2%.cpp} device status
  (($(date +%s) < deadline)) || return 0
  exec >"$name.log" 2>&1
  if ! $compiler -O$((number % 5 == 4 ? 2 : 0)) "$name.cpp" harness.o libgpupp_runtime.a -lOpenCL -o "$name"; then
    echo "error: $name does not compile"
    return 0
  fi
  for device in $devices; do
    [[ $device == *:* ]] && ((number >= ${device##*:})) && continue
    timeout $((deadline + 20 - $(date +%s))) "./$name" "${device%:*}"
    status=$?
    ((status <= 1)) || echo "error: $name on ${device%:*} ended with status $status"
  done
}
export -f run_file

rm -f seeds-*.log
$compiler -O1 -c harness.cpp || exit
files=(seeds-*.cpp)
for number in "${!files[@]}"; do echo "$number ${files[number]}"; done |
  xargs -r -P "$(nproc)" -L 1 bash -c 'run_file "$@"' -
rm -rf pocl

logs=(seeds-*.log)
failures=(seeds-*.refusal)
mapfile -t -O ${#failures[@]} failures < <(grep -l '^error' /dev/null "${logs[@]}")
for file in "${failures[@]}"; do
  echo "== $file"
  grep -v '^ok' "$file" | head -n 8 | cut -c 1-240
done
echo "ran ${#logs[@]} of ${#files[@]} files; ${#failures[@]} with failures"
sed -n 's/^ok: seed [0-9]* on /programs agree with their twins on /p' /dev/null "${logs[@]}" | sort | uniq -c
((${#failures[@]} == 0 && ${#logs[@]} == ${#files[@]} && ${#files[@]} > 0))
