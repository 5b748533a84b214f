#!/usr/bin/env bash
# The manual's sessions print what it shows, and its functions do what their twins do.
source "$(dirname "$0")/common.sh"
unpack docs/manual.md

GPUPP_DEVICE=opencl bash -e commands.sh | diff expected -
for file in *.cpp; do
  grep -qF "$file" commands.sh
done

eval "flags=($(gpupp --cflags --libs))"
gpupp -I. "$project/test/manual/functions.cpp" -o translated.cpp
gpupp -I. --serial "$project/test/manual/functions.cpp" -o twin.cpp
for program in translated twin; do
  "$CXX" -Wall -Werror "$program.cpp" "${flags[@]}" -o "$program"
done
./twin >expected
for device in host opencl; do
  GPUPP_DEVICE=$device ./translated | diff expected -
done
