#!/usr/bin/env bash
# update.sh [BUILD-FOLDER]
# Rewrites the expected translations and error messages. Read the difference before you commit it.
set -euo pipefail
here=$(dirname "$0")
GPUPP=$(realpath "${1:-$here/../../build}/gpupp")
export GPUPP

for input in "$here"/*.cpp; do
  bash "$here/compare.sh" --update "$(basename "$input" .cpp)"
done
bash "$here/errors.sh" --update
