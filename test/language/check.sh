#!/usr/bin/env bash
# check.sh FILE.cases: runs the meta passes of $GPUPP on each case in the file. A case is
#
#   === what it shows
#   the input, saved as in.cpp
#   --- options -DX          (optional)
#   --- gives                the whole output, with each run of white space as one blank; no message
#   --- says                 or: lines that the messages must hold; with "error:" among them, exit status 1
set -euo pipefail
cases=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

awk '/^=== / { close(file); folder = sprintf("%03d", ++count); system("mkdir " folder)
               print substr($0, 5) > (folder "/title"); close(folder "/title"); file = folder "/in.cpp"; next }
     /^--- options / { print substr($0, 13) > (folder "/options"); close(folder "/options"); next }
     /^--- / { close(file); file = folder "/" $2; next }
     NF || file ~ /in.cpp$/ { print > file }' "$cases"

squeeze() { tr -s '[:space:]' ' ' <"$1" | sed 's/^ //; s/ $//'; }

passes() {
  local options=() status=0
  [[ ! -f options ]] || read -ra options <options
  "$GPUPP" -nosourcelines -extensionsonly "${options[@]}" in.cpp >output 2>messages || status=$?
  if [[ -f gives ]]; then
    [[ $status == 0 && ! -s messages && $(squeeze output) == "$(squeeze gives)" ]]
    return
  fi
  if grep -q error: says; then [[ $status == 1 && ! -s output ]]; else ((status == 0)); fi || return
  while IFS= read -r line; do grep -qF -- "$line" messages || return; done <says
}

failures=0
for folder in */; do
  (cd "$folder" && passes) && continue
  failures=$((failures + 1))
  echo "FAILED: $(<"$folder/title")"
  echo "  expected: $(cat "$folder"/{gives,says} 2>/dev/null)"
  echo "  output:   $(squeeze "$folder/output")"
  sed 's/^/  | /' "$folder/messages"
done
((failures == 0))
