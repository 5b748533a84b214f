#!/usr/bin/env bash
# make-bundle.sh BUILD FIRST_SEED LAST_SEED FOLDER [PROGRAMS_IN_A_FILE]
# Generates and translates programs. FOLDER gets all that its run.sh needs on a machine without gpupp.
# BUILD must have the targets gpupp, gpupp_runtime and gpupp_random_programs.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
build=$(realpath "$1")
first=$2 last=$3 folder=$4 batch=${5:-10}

mkdir -p "$folder/generator"
cd "$folder"
rm -f seeds-*
cp -rL "$build/include/gpupp" -T include
cp "$build/lib/libgpupp_runtime.a" "$here"/{harness.h,harness.cpp,run.sh} .
cp "$here/generator/dice.h" generator

# A file that gpupp refuses is tried again seed by seed, so that the others in it still run.
translate() {
  local name=seeds-$1-$2 seed
  "$build/test/random/gpupp_random_programs" "$1" "$2" >"$name.in"
  if "$build/gpupp" "$name.in" -o "$name.cpp" 2>"$name.refusal"; then
    rm "$name.refusal"
  elif (($1 < $2)); then
    rm "$name.refusal"
    for ((seed = $1; seed <= $2; seed++)); do translate $seed $seed; done
  fi
  rm "$name.in"
}

for ((start = first; start <= last; start += batch)); do
  translate $start $((start + batch - 1 < last ? start + batch - 1 : last))
done
