#!/usr/bin/env bash
# Runs program.cpp on machines and caches that are not as they should be.
# Usage: conditions.sh PROGRAM SHIM ABILITIES
set -euo pipefail
source "$(dirname "$0")/expect.sh"
program=$1
shim=$2
abilities=$3
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT
mkdir "$work/no-vendors"
export GPUPP_DEVICE=opencl GPUPP_BALANCE=on GPUPP_CACHE_DIR=$work/cache

expect '^ran on host threads$' OCL_ICD_VENDORS="$work/no-vendors" GPUPP_DEVICE=auto "$program"
expect 'program.cpp:[0-9]+: .*no OpenCL device' OCL_ICD_VENDORS="$work/no-vendors" "$program"
expect "no device has 'abacus' in its name; the devices are '" GPUPP_DEVICE=abacus "$program"
expect 'program.cpp:[0-9]+: on .*: the loop uses double' LD_PRELOAD="$shim" SHIM_DEVICE=no_double "$program"
expect 'takes [0-9]+ bytes, but the device has 20000 bytes' LD_PRELOAD="$shim" SHIM_DEVICE=small_memory "$program" large
expect '^draws: 5.float: 2.5.double: 2.5.int tally: 10.long tally: 10$' GPUPP_BALANCE=off "$abilities"
expect '^draws: 5.float: 2.5.double: .*uses double, which.*.int tally: 10.long tally: .*uses 64-bit atomics, which' \
  GPUPP_BALANCE=off LD_PRELOAD="$shim" SHIM_DEVICE=no_double,no_atomics64 "$abilities"
expect '^ran on host threads$' LD_PRELOAD="$shim" SHIM_DEVICE=gpu,old GPUPP_DEVICE=auto "$program"
expect 'cannot be used: it has OpenCL C 1.1, and gpupp needs 1.2' LD_PRELOAD="$shim" SHIM_DEVICE=old "$program"
expect '^ran on' LD_PRELOAD="$shim" SHIM_DEVICE=hasty GPUPP_BALANCE=off "$program" large
expect '^ran on' LD_PRELOAD="$shim" SHIM_DEVICE=gpu,wide GPUPP_REPORT="$work/wide.json" "$program"
expect '"lanes": ?64' cat "$work/wide.json"

# Sixteen processes fill one cache.
rm -r "$work/cache"
pids=()
expect '^ran on' GPUPP_CACHE_DIR= "$program"
for _ in $(seq 16); do
  expect '^ran on' "$program" &
  pids+=($!)
done
for pid in "${pids[@]}"; do wait "$pid"; done
expect '^[0-9]+.bin.[0-9]+.bin$' ls "$work/cache"

# A second start builds nothing, so it replaces no file; a damaged file is replaced.
files=$(ls -i "$work/cache")
expect '^ran on' "$program"
[[ $(ls -i "$work/cache") == "$files" ]]
truncate -s -100 "$work"/cache/*
expect '^ran on' "$program"
[[ $(ls -i "$work/cache") != "$files" ]]
touch "$work/file"
expect '^ran on' GPUPP_CACHE_DIR="$work/file/cache" "$program"

expect '^ran on' POCL_MAX_WORK_GROUP_SIZE=6 GPUPP_CACHE_DIR= "$program"
expect '^ran on' "$program" threads
expect '4950 at exit$' "$program" at-exit
expect '^4950 at exit$' "$program" only-at-exit
expect 'grew by (-[0-9]+|[0-9]{1,2}) pages' "$program" repeat 2000

# Ranks on a node take its GPUs in turn, and write a report each.
two_gpus=(LD_PRELOAD="$shim" SHIM_DEVICE=gpu,two GPUPP_DEVICE=auto GPUPP_BALANCE=off PMI_SIZE=3 MPI_LOCALNRANKS=3)
expect '[^X]$' "${two_gpus[@]}" PMI_RANK=2 MPI_LOCALRANKID=2 "$program"
expect '\.X$' "${two_gpus[@]}" PMI_RANK=1 MPI_LOCALRANKID=1 GPUPP_REPORT="$work/report.json" "$program"
expect '"calls": ?4' cat "$work/report.rank1.json"
