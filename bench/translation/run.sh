#!/usr/bin/env bash
# run.sh [BUILD_FOLDER [ROUNDS]]
# Measures how long gpupp takes to translate, as ratios beside their targets. Each time is the shortest of
# ROUNDS runs. Memory is that of gpupp or its reader, whichever takes more. Needs GNU time.
# The exit status is 1 if a target is missed.
set -euo pipefail
export LC_ALL=C
here=$(dirname "$(realpath "$0")")
root=$(realpath "$here/../..")
build=$(realpath "${1:-$root/build}")
rounds=${2:-3}
gpupp=$build/gpupp
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

write_loops() {
  echo '#include "gpu_parallelize.h"'
  for ((k = 0; k < $1; k++)); do
    cat <<END
int next$k(int v) { if (v % 2 == 0) return v / 2; return 3 * v + $k; }
void fill$k(int* out, int n) {
  gpu for (int i = 0; i < n; i++) {
    int v = i;
    while (v > $k) v = next$k(v) / 4;
    out[i] = v;
  }
}
END
  done
}

# A tree of calls, in which the loop reaches each function once.
write_functions() {
  echo '#include "gpu_parallelize.h"'
  awk -v count="$1" 'BEGIN {
    for (k = count; k >= 1; k--) {
      printf "unsigned step%d(unsigned v) {\n  if (v %% %d == 1) v = v * 5 + %d;\n", k, k + 2, k
      printf "  while (v > %d) v = v / 3 + 1;\n", 1000 + k
      for (child = 2 * k; child <= 2 * k + 1 && child <= count; child++) printf "  v += step%d(v);\n", child
      print "  return v;\n}"
    }
    print "void fill(unsigned* out, int n) {\n  gpu for (int i = 0; i < n; i++) out[i] = step1(i);\n}" }'
}

# Rates of reactions, as a generator of chemistry writes them.
write_body() {
  echo '#include "gpu_parallelize.h"'
  awk -v count="$1" 'BEGIN {
    print "void react(double* out, int n) {\n  gpu for (int i = 0; i < n; i++) {\n    double y0 = out[i], y1 = i;"
    for (k = 2; k <= count; k++) printf "    const double y%d = y%d * 0.%d - y%d;\n", k, k - 1, k, k / 2
    printf "    out[i] = y%d;\n  }\n}\n", count }'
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
  printf '%-44s %10s %10s %7s  %-22s %s\n' "$1" "$2" "$3" "$4" "$5" "$verdict"
}

# ratio_row TITLE MEASURED AGAINST UNIT FACTOR [ALLOWED_ANYWAY]
ratio_row() {
  row "$1" "$2 $4" "$3 $4" "$(awk "BEGIN { printf \"%.2f\", $2 / $3 }")" "at most $5${6:+, or $6 $4}" \
    "$2 <= $5 * $3 || $2 <= ${6:-0}"
}

# twin_row FILE [FLAG...]
twin_row() {
  local flags=(-std=c++20 -iquote "$(dirname "$1")" "${@:2}")
  "$gpupp" --serial "${flags[@]}" "$1" >twin.cpp
  measure gpupp "$gpupp" --compiler g++ "${flags[@]}" "$1"
  # shellcheck disable=SC2154 # cflags is set by eval, which honours gpupp's quoting.
  measure twin g++ -O2 "${cflags[@]}" "${flags[@]}" -c twin.cpp
  ratio_row "$(basename "$1") / g++ -O2 -c on its twin" "${ms[gpupp]}" "${ms[twin]}" ms 1.5 300
}

growth_rows() {
  measure small "$gpupp" small.cpp
  measure large "$gpupp" large.cpp
  ratio_row "$1, time" "${ms[large]}" "${ms[small]}" ms 12
  ratio_row "$1, memory" "${mib[large]}" "${mib[small]}" MiB 12
}

printf '%-44s %10s %10s %7s  %s\n' "" measured against ratio target

cp "$here/one_loop.cpp" .
eval "cflags=($("$gpupp" --cflags))"
twin_row one_loop.cpp
for example in cells chemistry genetic histogram salesman wave; do twin_row "$root/examples/$example.cpp"; done
[[ ! -d /usr/include/eigen3 ]] || twin_row "$root/examples/pca.cpp" -isystem /usr/include/eigen3
[[ ! -d /usr/include/boost ]] || twin_row "$root/bench/programs/odeint.cpp" -I "$root" -DCL_TARGET_OPENCL_VERSION=120

write_functions 50 >small.cpp
write_functions 500 >large.cpp
growth_rows "500 reached functions / 50"

write_body 5000 >small.cpp
write_body 50000 >large.cpp
rounds=1 growth_rows "a body of 50,000 lines / 5,000"

write_loops 20 >small.cpp
write_loops 200 >large.cpp
growth_rows "200 loops / 20"

write_plain_text 10000 | cat one_loop.cpp - >small.cpp
write_plain_text 100000 | cat one_loop.cpp - >large.cpp
growth_rows "500,000 plain lines / 50,000"

added=$(($("$gpupp" one_loop.cpp | wc -l) - $(wc -l <one_loop.cpp)))
row "lines added for one loop" "$added" "" "" "under 150" "$added < 150"

# A copy of gpupp without its compiled Prolog, or without its reader, can translate only what needs none.
mkdir -p bare/share/gpupp
cp -RL "$gpupp" "$build/include" bare
cp -RL "$build"/share/gpupp/{patterns,rules} bare/share/gpupp
{ echo '#include "gpu_parallelize.h"' && write_plain_text 10; } >no_call.cpp
measure no_call "$gpupp" no_call.cpp
starts=0
bare/gpupp no_call.cpp >output || starts=1
row "starts of Prolog for a file with no call" "$starts" "" "" none "$starts == 0"
echo "That file takes ${ms[no_call]} ms."

cp -RL "$build/share/gpupp/prolog" bare/share/gpupp
printf '%s\n' '#def_module() one() {@goal:-brackets_off, write(1).};' 'int unit = one();' >>no_call.cpp
starts=0
bare/gpupp no_call.cpp >output || starts=1
row "starts of Clang for a file with no loop" "$starts" "" "" none "$starts == 0"
exit $missed
