#!/bin/bash
# A libswipl of another release than gpupp was built with.
. "$(dirname "$0")/common.sh"

echo 'extern "C" unsigned PL_version_info(int) { return 990102; }' > release.cpp
"$CXX" -shared -fPIC release.cpp -o release.so || exit 1
write_goal true
ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$PWD/release.so \
  says 'an upgrade' 1 'error: .*gpupp was built with SWI-Prolog .*, but libswipl is now 99.1.2; rebuild gpupp'

finish
