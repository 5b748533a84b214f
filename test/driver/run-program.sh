#!/usr/bin/env bash
# run-program.sh FOLDER default|DEVICE|DEVICE-BALANCE
# Runs FOLDER/program with the lines of FOLDER/arguments and FOLDER/environment, in an empty working
# directory. It must succeed, and print FOLDER/expected if there is such a file.
set -euo pipefail

folder=$(realpath "$1")
unset GPUPP_DEVICE GPUPP_BALANCE
case $2 in
  default) ;;
  *-*) export GPUPP_DEVICE=${2%-*} GPUPP_BALANCE=${2##*-} ;;
  *) export GPUPP_DEVICE=$2 ;;
esac
mapfile -t arguments <"$folder/arguments"
mapfile -t environment <"$folder/environment"

rm -rf "$folder/run-$2"
mkdir "$folder/run-$2"
cd "$folder/run-$2"
if [[ -e ../expected ]]; then
  env "${environment[@]}" ../program "${arguments[@]}" | diff -u ../expected -
else
  env "${environment[@]}" ../program "${arguments[@]}"
fi
