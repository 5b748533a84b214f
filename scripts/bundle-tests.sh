#!/usr/bin/env bash
# bundle-tests.sh BUILD FOLDER [REGEX]
# Builds the test programs that use a device (those whose name matches REGEX) and puts them in the new
# FOLDER with a runner, for a machine that has a GPU but no SWI-Prolog. There, run `bash FOLDER/run.sh`.
set -euo pipefail

if (($# < 2)); then
  echo "usage: $0 BUILD FOLDER [REGEX]" >&2
  exit 2
fi
build=$1 bundle=$2
driver=$(dirname "$0")/../test/driver
selection=(--test-dir "$build" --label-regex device-program --tests-regex "${3:-.}")

mkdir "$bundle"
cp "$driver/run-program.sh" "$bundle"
cp "$driver/run-bundle.sh" "$bundle/run.sh"

cmake --build "$build" --target gpupp gpupp_runtime
status=0
ctest "${selection[@]}" --parallel "$(nproc)" --output-on-failure --no-tests=error || status=$?

# Every program holds the same runtime, which one solid archive stores once. A program that did not
# build is packed too, so that the runner reports it.
stage=$bundle/programs
for name in $(ctest "${selection[@]}" --show-only | sed -n 's/^ *Test *#[0-9]*: \(.*\)\.build$/\1/p'); do
  mkdir -p "$stage/$name"
  for file in program expected arguments environment; do
    [[ ! -e $build/test/programs/$name/$file ]] || cp "$build/test/programs/$name/$file" "$stage/$name"
  done
  [[ ! -e $stage/$name/program ]] || strip "$stage/$name/program"
done
XZ_OPT=-2 tar --create --xz --remove-files --file "$bundle/programs.tar.xz" --directory "$bundle" programs
du -sh "$bundle"
exit $status
