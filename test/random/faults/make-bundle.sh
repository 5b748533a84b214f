#!/usr/bin/env bash
# make-bundle.sh BUILD FIRST_SEED LAST_SEED FOLDER [PROGRAMS_IN_A_FILE]
# Generates and translates programs with planted faults. FOLDER gets all that its run.sh needs on a machine
# without gpupp. BUILD must have the targets gpupp, gpupp_runtime and gpupp_planted_faults.
set -euo pipefail

here=$(realpath "$(dirname "$0")")
build=$(realpath "$1")
first=$2 last=$3 folder=$4 batch=${5:-50}

mkdir -p "$folder"
cd "$folder"
rm -f seeds-*
cp -rL "$build/include/gpupp" -T include
cp "$build/lib/libgpupp_runtime.a" "$here"/{judge.h,judge.cpp,run.sh,summary.awk} .

# Prints the label and the first error of each program of SOURCE in which ERRORS has one.
refusals() {
  awk -F: -v source="$1" '
    FILENAME == source { if (sub("^// seed ", "")) label = $0; owner[FNR] = label; next }
    $1 == source && $4 == " error" && owner[$2] != "" && !seen[owner[$2]]++ { print owner[$2], "refused", $0 }
  ' "$1" "$2"
}

# The programs that gpupp refuses are noted and left out, and the others translated again.
translate() {
  local name=seeds-$1-$2 seeds
  mapfile -t seeds < <(seq "$1" "$2")
  : >"$name.refused"
  while ((${#seeds[@]} > 0)); do
    "$build/test/random/faults/gpupp_planted_faults" "${seeds[@]}" >"$name.in"
    "$build/gpupp" "$name.in" -o "$name.cpp" 2>errors && break
    refusals "$name.in" errors | grep . >>"$name.refused" || { cat errors >&2 && exit 1; }
    mapfile -t seeds < <(seq "$1" "$2" | grep -vxFf <(cut -d ' ' -f 1 "$name.refused"))
  done
  rm "$name.in" errors
}

for ((start = first; start <= last; start += batch)); do
  translate $start $((start + batch - 1 < last ? start + batch - 1 : last))
done
