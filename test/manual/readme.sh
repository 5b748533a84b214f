#!/usr/bin/env bash
# The README's program, built and run by the README's commands.
source "$(dirname "$0")/common.sh"
unpack README.md
test ! -e blocks.h

# The set-up scripts start this very test, so CI runs them.
for script in $(grep -o '^scripts/[a-z]*\.sh' commands.sh | xargs); do
  grep -q "^bash $script" "$project/.ci/run"
done
sed -i '/^scripts\//d' commands.sh

GPUPP_DEVICE=opencl bash -e commands.sh >output
echo 10753840 | diff - output
