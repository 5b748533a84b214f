#!/bin/sh
# report.sh GPUPP_BENCH
# The verdicts on saved.csv, whose figures are made up to lie just inside or outside the targets.
set -eu
here=$(dirname "$0")

status=0
"$1" --from "$here/saved.csv" --output saved >saved.txt || status=$?
diff -u "$here/saved.stdout" saved.txt
test "$status" = 1 # One column has a fault.
grep -q '>5×<' saved.svg
grep -q 'Made-up &#60;card&#62; &#38; co' saved-sizes.svg
