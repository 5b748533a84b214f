#!/usr/bin/env bash
# expect-error.sh translator|compiler SOURCE [--translate FLAG...] [--compile FLAG...] --expect TEXT...
# The named stage must refuse SOURCE with exit status 1 and no output, and say every TEXT.
set -euo pipefail
source "$(dirname "$0")/arguments.sh"

stage=$1
sort_arguments "${@:2}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "FAILED: $1"
  exit 1
}

command=("$GPUPP" "${translate[@]}" "${sources[0]}")
if [[ $stage == compiler ]]; then
  "${command[@]}" -o "$scratch/out.cpp"
  eval "cflags=($("$GPUPP" --cflags))"
  command=(env LC_ALL=C "$CXX" -fsyntax-only -iquote "$(dirname "${sources[0]}")" "${compile[@]}"
    "${cflags[@]}" "$scratch/out.cpp")
fi

status=0
"${command[@]}" >"$scratch/stdout" 2>"$scratch/stderr" || status=$?
cat "$scratch/stderr"
((status == 1)) || fail "the $stage exited with status $status, not 1"
[[ ! -s $scratch/stdout ]] || fail "the $stage wrote to standard output"
((${#expect[@]} > 0)) || fail "the test expects no text"
for text in "${expect[@]}"; do
  [[ $(<"$scratch/stderr") == *"$text"* ]] || fail "the $stage did not say: $text"
done
