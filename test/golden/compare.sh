#!/usr/bin/env bash
# compare.sh [--update] NAME
# Compares the translations of NAME.cpp, notes included, with NAME.meta.txt (after the meta passes) and NAME.out.txt, or
# rewrites them. The folder of gpupp's own files is written as <gpupp>.
set -euo pipefail
cd "$(dirname "$0")"

update=false
if [ "$1" = --update ]; then
  update=true
  shift
fi
root=$(dirname "$(realpath "$GPUPP")")

# Each release of SWI-Prolog may hash a term in its own way.
without_hashes() { sed -E 's/0x[0-9a-f]{16}ULL/HASH/'; }

compare() {
  local expected=$1 text
  text=$("$GPUPP" -passes 2 "${@:2}" 2>&1)
  text=${text//"$root"/<gpupp>}
  if $update; then
    printf '%s\n' "$text" >"$expected"
  else
    diff -u <(without_hashes <"$expected") <(without_hashes <<<"$text")
  fi
}

compare "$1.meta.txt" --stop-after=meta -nosourcelines "$1.cpp"
compare "$1.out.txt" "$1.cpp"
