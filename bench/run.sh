#!/bin/sh
# run.sh [OPTION...]
# Builds the benchmark, optimised, in build/release and runs it. --help lists the options.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build/release

cmake -S "$root" -B "$build" -DCMAKE_BUILD_TYPE=Release
cmake --build "$build" --parallel "$(nproc)" --target gpupp_bench
exec "$build/bench/gpupp-bench" --output "$build/benchmark" "$@"
