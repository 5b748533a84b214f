#!/usr/bin/env bash
# Which programs open their device before the first loop, and what they then do.
# Usage: start.sh PROGRAM SHIM
set -euo pipefail
source "$(dirname "$0")/expect.sh"
program=$1
shim=$2
eval "cflags=($("$GPUPP" --cflags)) libs=($("$GPUPP" --libs))"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export GPUPP_DEVICE=auto GPUPP_BALANCE=off OCL_ICD_VENDORS=pocl.icd

# on WORDS PATTERN ARGUMENT...
on() { expect "$2" LD_PRELOAD="$shim" SHIM_DEVICE="watched,$1" timeout 60 "$program" "${@:3}"; }

listed='^background: clGetPlatformIDs'
opened="$listed clCreateContext clEnqueueMapBuffer"
on gpu "$opened.ran on [^h]" large after-opening
on cpu "$listed.ran on host threads$" run after-opening
on gpu,clCreateContext "$listed clCreateContext.error: .*program.cpp:[0-9]+: on .*clCreateContext" run after-opening
on gpu,clGetPlatformIDs "$listed.error: .*program.cpp:[0-9]+: clGetPlatformIDs" run after-opening
on gpu,clEnqueueMapBuffer "$opened.error: .*program.cpp:[0-9]+: on .*clEnqueueMapBuffer" large after-opening
on gpu "$opened.4950 at exit$" only-at-exit after-opening
on gpu,slow "${listed}[a-zA-Z ]*.ran on [^h]" run while-opening
on gpu,slow "${listed}[a-zA-Z ]*$" return while-opening
on gpu,slow "${listed}[a-zA-Z ]*$" thread-exits while-opening

expect '^early start$' "$program" start
expect '^late start$' GPUPP_DEVICE=host "$program" start
expect '^late start$' PMI_RANK=0 PMI_SIZE=2 MPI_LOCALRANKID=0 "$program" start

# A library may be harmless or not.
for call in getpid fork; do
  "$CXX" -shared -fPIC -x c++ - -o "$call.so" <<<"extern \"C\" int $call(); int never_called() { return $call(); }"
done
expect '^early start$' LD_PRELOAD="$work/getpid.so" "$program" start
expect '^late start$' LD_PRELOAD="$work/fork.so" "$program" start

# with CODE: the program, with a function that it never calls.
with() {
  printf '%s\n' '#include <gpupp/loop.h>' '#include <signal.h>' '#include <unistd.h>' \
    'using gpupp::detail::LoopPlacement;' "void never_called() { $1; }" >more.cpp
  "$CXX" $CXXFLAGS "${cflags[@]}" "$(dirname "$program")/0-program.o" more.cpp "${libs[@]}" -o with
}
with 'LoopPlacement{"abacus"}'
expect '^late start$' ./with start
with 'signal(SIGINT, SIG_IGN)'
expect '^late start$' ./with start
with 'environ = nullptr'
expect '^late start$' ./with start
