#!/usr/bin/env bash
# run.sh [DEVICE-BALANCE...]
# Runs every program of a bundle under each setting (by default gpu-on gpu-off gpu-auto), JOBS at a time.
set -euo pipefail

bundle=$(dirname "$(realpath "$0")")
(($# > 0)) || set -- gpu-on gpu-off gpu-auto
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tar --extract --file "$bundle/programs.tar.xz" --directory "$scratch"
export GPUPP_CACHE_DIR=$scratch/cache OMP_WAIT_POLICY=passive

run_one() {
  local runner=$1 name=$2 setting=$3 output
  if output=$(timeout 120 bash "$runner" "$name" "$setting" 2>&1); then
    echo "ok $name $setting"
  else
    printf 'FAILED %s %s (status %s)\n%s\n' "$name" "$setting" $? "$(head -n 20 <<<"$output" | sed 's/^/    /')"
  fi
}
export -f run_one

cd "$scratch/programs"
for setting; do
  printf "%s $setting\n" *
done | xargs -L 1 -P "${JOBS:-$(nproc)}" bash -c 'run_one "$@"' run_one "$bundle/run-program.sh" >../results

grep -v '^ok ' ../results || true
echo "$(grep -c '^ok ' ../results) passed, $(grep -c '^FAILED ' ../results) failed"
! grep -q '^FAILED ' ../results
