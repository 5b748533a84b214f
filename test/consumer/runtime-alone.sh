#!/usr/bin/env bash
# The runtime builds and installs with the translator's sources and dependencies out of reach, and runs
# code that was translated elsewhere.
source "$(dirname "$0")/common.sh"

mkdir sources
cp -r "$checkout"/{CMakeLists.txt,LICENSE,cmake,include,runtime} sources
cmake -S sources -B runtime -DGPUPP_BUILD_TRANSLATOR=OFF -DCMAKE_BUILD_TYPE=None "$joined" \
  -DCMAKE_DISABLE_FIND_PACKAGE_{SWIPL,PkgConfig,GTest}=ON --no-warn-unused-cli
cmake --build runtime
cmake --install runtime --prefix "$scratch/installed"

mkdir translated
"$GPUPP" -DFACTOR=3 -I"$project/include" "$project/right/loop.cpp" -o translated/loop.cpp
echo 'int right(); int main() { return right() != 27; }' >translated/main.cpp
cat >translated/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.22)
project(translated CXX)
find_package(gpupp REQUIRED)
add_executable(translated loop.cpp main.cpp)
target_compile_definitions(translated PRIVATE FACTOR=3)
target_link_libraries(translated gpupp::runtime)
END
cmake -S translated -B translated/build -DCMAKE_PREFIX_PATH="$scratch/installed"
cmake --build translated/build
translated/build/translated
