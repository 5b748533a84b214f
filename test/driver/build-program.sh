#!/usr/bin/env bash
# build-program.sh FOLDER SOURCE... [--translate FLAG...] [--compile FLAG...] [--link FLAG...]
# Translates and compiles the sources into FOLDER/program.
set -euo pipefail
source "$(dirname "$0")/arguments.sh"

folder=$1
sort_arguments "${@:2}"
eval "cflags=($("$GPUPP" --cflags)) libs=($("$GPUPP" --libs))"
rm -f "$folder/program"

objects=()
for source in "${sources[@]}"; do
  stem=$folder/${#objects[@]}-$(basename "${source%.*}")
  "$GPUPP" "${translate[@]}" "$source" -o "$stem.cpp"
  $CXX_LAUNCHER "$CXX" $CXXFLAGS -O0 -iquote "$(dirname "$source")" "${compile[@]}" "${cflags[@]}" \
    -c "$stem.cpp" -o "$stem.o"
  objects+=("$stem.o")
done
"$CXX" $CXXFLAGS "${objects[@]}" "${libs[@]}" "${link[@]}" -o "$folder/program"
