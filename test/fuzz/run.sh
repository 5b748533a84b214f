#!/usr/bin/env bash
# run.sh BUILD_FOLDER build            builds BUILD_FOLDER/fuzz/gpupp-fuzz; CXXFLAGS=-O1 suits a long run
# run.sh BUILD_FOLDER TARGET [FLAG...] fuzzes from the target's seeds, with libFuzzer's flags
# TARGET is pattern, balance, directives, lowering or loop. An input that fails is saved in BUILD_FOLDER/fuzz.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
root=$(realpath "$1")
target=$2
shift 2

if [[ $target == build ]]; then
  CC=clang CXX=clang++ cmake -S "$here/instrumented" -B "$root/fuzz" -DGPUPP_ROOT="$root"
  exec cmake --build "$root/fuzz" --parallel "$(nproc)"
fi

case $target in
  directives) seeds=("$here"/../conformance/meta/*.cpp) ;;
  lowering) seeds=("$here"/../conformance/plan/*.cpp) ;;
  *) seeds=() ;;
esac
shopt -s nullglob
seeds+=("$here/seeds/$target"/*)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir corpus
cp "${seeds[@]}" corpus
# Leaks are still reported, once, at the end.
GPUPP_FUZZ=$target "$root/fuzz/gpupp-fuzz" -max_len=4096 -timeout=60 -artifact_prefix="$root/fuzz/$target-" \
  -detect_leaks=0 -verbosity=0 -print_funcs=0 -print_final_stats=1 "$@" corpus
