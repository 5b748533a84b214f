#!/usr/bin/env bash
# test.sh [CMAKE_OPTION...]
# Installs what is missing, builds everything in build/ and runs all tests.
set -euo pipefail
cd "$(dirname "$0")/.."

bash scripts/setup.sh test
CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . -B build -DBUILD_TESTING=ON "$@"
cmake --build build --parallel "$(nproc)"
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error
