#!/usr/bin/env bash
# errors.sh [--update]
# errors.txt holds cases: a line `=== title`, a file for gpupp, a line `--- [option...]`, and all that gpupp
# must say. It must exit with status 1 and write nothing to standard output.
set -euo pipefail
cases=$(realpath "$(dirname "$0")/errors.txt")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

translate() {
  local status=0
  "$GPUPP" "$@" in.cpp 2>&1 >out.cpp || status=$?
  [ $status = 1 ] || echo "exit status $status"
  [ ! -s out.cpp ] || echo "wrote to standard output"
}

in_source=false
while IFS= read -r line; do
  if [[ $line == '=== '* ]]; then
    printf '%s\n' "$line"
    : >in.cpp
    in_source=true
  elif $in_source && [[ $line == '---'* ]]; then
    printf '%s\n' "$line"
    read -ra options <<<"${line#---}"
    translate "${options[@]}"
    echo
    in_source=false
  elif $in_source; then
    printf '%s\n' "$line" | tee -a in.cpp
  fi
done <"$cases" >actual.txt

if [ "${1:-}" = --update ]; then
  cp actual.txt "$cases"
else
  ! grep -E '^(exit status|wrote to standard output)' actual.txt || exit 1
  diff -u "$cases" actual.txt
fi
