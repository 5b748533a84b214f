#!/usr/bin/env bash
# linked.sh READER: with preproc/library, all that linked.in leaves undefined is pointer-free <math.h>.
set -euo pipefail
cd "$(dirname "$0")"
export LC_ALL=C

libraries=()
for file in ../../preproc/library/*.c; do libraries+=(--library "$file"); done
facts=$("$1" "${libraries[@]}" linked.in)

diff <(printf '%s\n' asinh{,f} atan2{,f} hypot{,f} log1p{,f}) \
  <(grep -oE "^error.*|(external|unsupported)\('[^']*" <<<"$facts" | sed "s/^external('//" | sort -u)

# Of the three instances, the float one must do without double.
diff <(echo 2) <(awk '/^instance/ { count++ } /f64/ { print count }' <<<"$facts" | sort -u | wc -l)
