#!/usr/bin/env bash
# FetchContent builds gpupp from a git URL, without the test dependencies.
source "$(dirname "$0")/common.sh"
need git ninja

# A repository of its own holds what is not committed yet too.
git init --quiet --initial-branch=main repository
cp -r "$checkout"/{CMakeLists.txt,cmake,include,preproc,runtime} repository
git -C repository add .
git -C repository -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
  commit --quiet --message=sources

configure_consumer -G Ninja -DGPUPP_URL="file://$scratch/repository" -DCMAKE_CXX_FLAGS=-O0 \
  -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON "$joined"
jobs=2 expect_first_build
