#!/usr/bin/env bash
# make-bundle.sh [--faults] BUILD FIRST_SEED LAST_SEED FOLDER [PROGRAMS_IN_A_FILE]
# Generates and translates programs. FOLDER gets all that its run.sh needs on a machine without gpupp. BUILD must
# have the targets gpupp, gpupp_runtime and gpupp_random_programs; with --faults, gpupp_planted_faults.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
suite=programs sources=$here checker=harness batch=10
if [[ $1 == --faults ]]; then
  suite=faults sources=$here/faults checker=judge batch=50
  shift
fi
build=$(realpath "$1")
first=$2 last=$3 folder=$4 batch=${5:-$batch}

mkdir -p "$folder/generator"
cd "$folder"
rm -f seeds-*
cp -rL "$build/include/gpupp" -T include
cp "$build/lib/libgpupp_runtime.a" "$here/run.sh" "$sources"/{$checker.h,summary.awk} .
cp "$sources/$checker.cpp" checker.cpp
cp "$here/generator/dice.h" generator

# A file that gpupp refuses is tried again seed by seed, so that the others in it still run.
translate_programs() {
  local name=seeds-$1-$2 seed
  "$build/test/random/gpupp_random_programs" "$1" "$2" >"$name.in"
  if "$build/gpupp" "$name.in" -o "$name.cpp" 2>"$name.untranslated"; then
    rm "$name.untranslated"
  elif (($1 < $2)); then
    rm "$name.untranslated"
    for ((seed = $1; seed <= $2; seed++)); do translate_programs $seed $seed; done
  fi
  rm "$name.in"
}

# Prints the label and the first error of each program of SOURCE in which ERRORS has one.
refusals() {
  awk -F: -v source="$1" '
    FILENAME == source { if (sub("^// seed ", "")) label = $0; owner[FNR] = label; next }
    $1 == source && $4 == " error" && owner[$2] != "" && !seen[owner[$2]]++ { print owner[$2], "refused", $0 }
  ' "$1" "$2"
}

# A refusal is an outcome here. Such programs are noted and left out, and the others translated again.
translate_faults() {
  local name=seeds-$1-$2 seeds
  mapfile -t seeds < <(seq "$1" "$2")
  : >"$name.outcomes"
  while ((${#seeds[@]} > 0)); do
    "$build/test/random/faults/gpupp_planted_faults" "${seeds[@]}" >"$name.in"
    "$build/gpupp" "$name.in" -o "$name.cpp" 2>errors && break
    refusals "$name.in" errors | grep . >>"$name.outcomes" || { cat errors >&2 && exit 1; }
    mapfile -t seeds < <(seq "$1" "$2" | grep -vxFf <(cut -d ' ' -f 1 "$name.outcomes"))
  done
  rm "$name.in" errors
}

for ((start = first; start <= last; start += batch)); do
  "translate_$suite" $start $((start + batch - 1 < last ? start + batch - 1 : last))
done
