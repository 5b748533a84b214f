# googletest_samples.sh SOURCES LIBRARY...: GoogleTest's samples pass with gpu_parallelize.h included on top.
set -eu
samples=$1/googletest/samples
[[ -d $samples ]] || { echo "skipped: GoogleTest's sources are not installed"; exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
eval "flags=($("$GPUPP" --cflags --libs))"

# Samples 1 to 8 share a main function, and one translation unit spares compiling GoogleTest's header for each.
for source in "$samples"/sample[1-8]{,_unittest}.cc; do
  [[ -f $source ]] || continue
  name=$(basename "$source")
  { echo '#include "gpu_parallelize.h"'; cat "$source"; } >"in_$name"
  "$GPUPP" -passes 2 -I "$samples" "in_$name" "$name"
  # Samples 6 to 8 use the same names for different things.
  case $name in sample[78]*) units+=("$name") ;; *) echo "#include \"$name\"" >>joined.cc ;; esac
done
"$CXX" $CXXFLAGS -O0 -I "$samples" joined.cc "${units[@]}" "${@:2}" "${flags[@]}" -o samples
./samples --gtest_brief=1 | tee report
grep -Eq 'PASSED.* [1-9][0-9]+ tests' report
