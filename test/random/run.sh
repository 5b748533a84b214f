#!/usr/bin/env bash
# run.sh SECONDS DEVICE[:FILES]...
# Compiles and runs the bundle that it lies in, on $JOBS or all cores, and starts no file after SECONDS. DEVICE is
# a value of GPUPP_DEVICE; with FILES, only so many files run there. Every fifth gets -O2.
set -uo pipefail
shopt -s nullglob
cd "$(dirname "$0")" || exit

export deadline=$(($(date +%s) + $1)) devices=${*:2}
export compiler="${CXX:-g++} ${CXXFLAGS:-} -std=c++20 -w -fopenmp -I. -Iinclude"
export GPUPP_CACHE_DIR='' POCL_CACHE_DIR=$PWD/pocl OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
export POCL_MAX_PTHREAD_COUNT=3 POCL_CPU_MAX_CU_COUNT=3 # PoCL's old and new names.

in_time() {
  local left=$((deadline + 20 - $(date +%s)))
  ((left > 0)) && timeout $left "$@"
}

run_file() {
  local number=$1 name=${2%.cpp} device
  (($(date +%s) < deadline)) || return 0
  # shellcheck disable=SC2086
  in_time $compiler -O$((number % 5 == 4 ? 2 : 0)) "$name.cpp" checker.o libgpupp_runtime.a -lOpenCL -o "$name" 2>"$name.errors"
  for device in $devices; do
    [[ $device == *:* ]] && ((number >= ${device##*:})) && continue
    device=${device%:*}
    {
      [[ ! -e $name.outcomes ]] || cat "$name.outcomes"
      GPUPP_DEVICE=$device in_time "./$name" "$device" 2>>"$name.errors" ||
        echo "$name ended with status $?: $(grep -m 1 . "$name.errors")"
    } >"$name.$device.log"
  done
  rm -f "$name"
}
export -f in_time run_file

rm -f seeds-*.{log,errors}
$compiler -O1 -c checker.cpp || exit
files=(seeds-*.cpp)
for number in "${!files[@]}"; do echo "$number ${files[number]}"; done |
  xargs -r -P "${JOBS:-$(nproc)}" -L 1 bash -c 'run_file "$@"' -
rm -rf pocl

started=(seeds-*.errors)
echo "ran ${#started[@]} of ${#files[@]} files"
status=$((${#started[@]} < ${#files[@]}))
for file in seeds-*.untranslated; do
  echo "== $file"
  head -n 8 "$file" | cut -c 1-240
  status=1
done
for device in $devices; do
  echo "== ${device%:*}"
  awk -f summary.awk /dev/null seeds-*."${device%:*}".log || status=1
done
exit $status
