#!/usr/bin/env bash
# An install tree works after it is moved, through its CMake package under Ninja.
source "$(dirname "$0")/common.sh"
need ninja

cmake --install "$build" --prefix "$scratch/installed"
mv installed "moved tree"
! grep -rlIF -e "$checkout/" -e "$build/" -e "$scratch" "moved tree" || fail "these files name a fixed path"
[[ -z $(find "moved tree" -type l) ]] || fail "the tree holds symbolic links"

configure_consumer -G Ninja -DCMAKE_PREFIX_PATH="$scratch/moved tree"
expect_first_build
! grep -rlF "$checkout/" "my build" --include='*.d' --include='*.cpp' || fail "gpupp read from the checkout"
expect_exact_rebuilds

configure_consumer -DFACTOR=5
expect_build "left/loop.cpp right/loop.cpp tools/main.cpp" "goodbye 245 8"
expect_equal "output on OpenCL" "goodbye 245 8" "$(GPUPP_DEVICE=opencl "my build/tools/consumer" | xargs)"
