#!/usr/bin/env bash
# run.sh [BUILD_FOLDER [ROUNDS]]
# Measures how long gpupp takes to translate, as ratios beside their targets. Each time is the shortest of
# ROUNDS runs. Needs GNU time. The exit status is 1 if a target is missed.
set -euo pipefail
export LC_ALL=C
here=$(dirname "$(realpath "$0")")
build=$(realpath "${1:-$here/../../build}")
rounds=${2:-7}
gpupp=$build/gpupp
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

write_loops() {
  echo '#include "gpu_parallelize.h"'
  for ((k = 0; k < $1; k++)); do
    cat <<END
#pragma plan common begin
$ int next$k(int v) { if (v % 2 == 0) return v / 2; return 3 * v + $k; }
#pragma plan common end
void fill$k(int* out, int n) {
  vectorized(NULL, 256) gpu<int i, _global int out[n]>
  for (int i = 0; i < n; i++) {
    int v = i;
    while (v > $k) v = next$k(v) / 4;
    out[i] = v;
  }
}
END
  done
}

write_plain_text() {
  awk -v count="$1" 'BEGIN {
    for (k = 0; k < count; k++)
      printf "// Clamps \"v\".\nint clamp%d(int v) {\n  if (v > %d) return %d;\n  return v;\n}\n", k, k, k }'
}

# Sets ms[NAME] and mib[NAME].
declare -A ms mib
measure() {
  local name=$1 best=0 start elapsed round
  shift
  env time --format=%M --output=memory "$@" >output
  mib[$name]=$(awk '{ printf "%.1f", $1 / 1024 }' memory)
  for ((round = 0; round < rounds; round++)); do
    start=${EPOCHREALTIME/./}
    "$@" >output
    elapsed=$((${EPOCHREALTIME/./} - start))
    if ((best == 0 || elapsed < best)); then best=$elapsed; fi
  done
  ms[$name]=$(awk -v microseconds="$best" 'BEGIN { printf "%.1f", microseconds / 1000 }')
}

missed=0
row() {
  local verdict=met
  if ! awk "BEGIN { exit !($6) }"; then
    verdict=MISSED
    missed=1
  fi
  printf '%-44s %10s %10s %7s  %-11s %s\n' "$1" "$2" "$3" "$4" "$5" "$verdict"
}

ratio_row() {
  row "$1" "$2 $4" "$3 $4" "$(awk "BEGIN { printf \"%.2f\", $2 / $3 }")" "at most $5" "$2 <= $5 * $3"
}

growth_rows() {
  measure small "$gpupp" small.cpp
  measure large "$gpupp" large.cpp
  ratio_row "$1, time" "${ms[large]}" "${ms[small]}" ms 12
  ratio_row "$1, memory" "${mib[large]}" "${mib[small]}" MiB 12
}

printf '%-44s %10s %10s %7s  %s\n' "" measured against ratio target

cp "$here/one_loop.cpp" .
"$gpupp" one_loop.cpp >translated.cpp
eval "cflags=($("$gpupp" --cflags))"
measure gpupp "$gpupp" -passes 2 one_loop.cpp
# shellcheck disable=SC2154 # cflags is set by eval, which honours gpupp's quoting.
measure compiler g++ -O2 "${cflags[@]}" -c translated.cpp
measure prolog swipl -g true -t halt
ratio_row "50 lines, one loop / g++ -O2 -c on the output" "${ms[gpupp]}" "${ms[compiler]}" ms 0.5
ratio_row "50 lines, one loop / swipl -g true -t halt" "${ms[gpupp]}" "${ms[prolog]}" ms 5

write_loops 20 >small.cpp
write_loops 200 >large.cpp
growth_rows "200 loops / 20"

write_plain_text 10000 | cat one_loop.cpp - >small.cpp
write_plain_text 100000 | cat one_loop.cpp - >large.cpp
growth_rows "500,000 plain lines / 50,000"

added=$(($(wc -l <translated.cpp) - $(wc -l <one_loop.cpp)))
row "lines added for one loop" "$added" "" "" "under 150" "$added < 150"

# A copy of gpupp without its compiled Prolog can translate only what needs none.
mkdir -p bare/share/gpupp
cp -RL "$gpupp" "$build/include" bare
cp -RL "$build"/share/gpupp/{patterns,rules} bare/share/gpupp
{ echo '#include "gpu_parallelize.h"' && write_plain_text 10; } >no_call.cpp
measure no_call "$gpupp" no_call.cpp
starts=0
bare/gpupp no_call.cpp >output || starts=1
row "starts of Prolog for a file with no call" "$starts" "" "" none "$starts == 0"
echo "That file takes ${ms[no_call]} ms."
exit $missed
