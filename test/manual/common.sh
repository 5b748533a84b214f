# shellcheck shell=bash
# Sourced by the tests of this folder. They run in a scratch folder, with gpupp on the path and in build/.
set -euo pipefail
project=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
ln -s "$(dirname "$GPUPP")" build
PATH=$(dirname "$GPUPP"):$PATH

# unpack PAGE: saves each block. C++ that opens with "// NAME.cpp" is that file, and other C++ goes to blocks.h.
# Shell blocks go to commands.sh, and so do a console's commands, whose output goes to expected.
unpack() {
  awk '
    /^```/ {
      inside = !inside; language = substr($0, 4); file = ""
      if (inside && language !~ /^(cpp|sh|console)$/) { print FILENAME ":" FNR ": no test runs this block"; exit 1 }
      next
    }
    !inside { next }
    language == "cpp" && file == "" { file = /^\/\/ [a-z_]+\.cpp$/ ? $2 : "blocks.h" }
    language == "cpp" { print > file }
    language == "sh" { print > "commands.sh" }
    language == "console" { if (sub(/^\$ /, "")) print > "commands.sh"; else print > "expected" }
  ' "$project/$1"
}
