#!/usr/bin/env bash
# Runs a program's kernels, and the runtime's, in Oclgrind with race detection.
# Usage: oclgrind.sh PROGRAM [ARGUMENT...]
set -euo pipefail
command -v oclgrind >/dev/null || exit 77
log=$(mktemp)
trap 'rm -f "$log"' EXIT
for balance in on off; do
  GPUPP_DEVICE=Oclgrind GPUPP_BALANCE=$balance GPUPP_CACHE_DIR= \
    oclgrind --data-races --check-api --log "$log" "$@" | tee /dev/stderr | (! grep '^error')
  if [[ -s $log ]]; then
    head -n 60 "$log"
    exit 1
  fi
done
