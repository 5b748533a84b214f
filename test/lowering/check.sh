#!/bin/sh
# Usage: check.sh FOLDER, the one with this script. Tests -check and --print-kernels.
cd "$1" || exit 1

expect() {
  wanted=$1 text=$2
  shift 2
  output=$("$GPUPP" "$@" 2>&1)
  status=$?
  case $status:$output in
    "$wanted":*"$text"*) return 0 ;;
  esac
  echo "gpupp $*: expected status $wanted and '$text', but got $status and: $output"
  exit 1
}

line=$(grep -n '\*out = host_rows' device_groups.cpp | cut -d: -f1)
expect 1 "device_groups.cpp:$line:10: error: use of undeclared identifier 'host_rows'" -check device_groups.cpp
expect 0 "cannot be checked in full before the C++ compiler instantiates it with 'T'" -check in_place.cpp
errors=$("$GPUPP" -check generated.cpp 2>&1 >/dev/null) || exit 1
[ -z "$errors" ] || { echo "gpupp -check generated.cpp: $errors"; exit 1; }
expect 0 "real twice(real x)" --print-kernels in_place.cpp
