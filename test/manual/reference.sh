#!/usr/bin/env bash
# The languages' sample programs do what their comments say, and the tutorial shows the code of its example.
source "$(dirname "$0")/common.sh"

# block PAGE NUMBER
block() { awk -v wanted="$2" '/^```/ { fences++; next } fences == 2 * wanted - 1' "$project/docs/$1.md"; }

eval "flags=($(gpupp --cflags --libs))"
# run: translates, builds and runs its standard input.
run() {
  gpupp - -o out.cpp
  "$CXX" out.cpp "${flags[@]}" -o program
  GPUPP_DEVICE=opencl ./program
}

run <<END
$(block meta-language 1)
$(block meta-language 2)
static_assert(sizeof buffer == 4096 && Pair::size == 2 && sizeof(Pair) == 2 * sizeof(Pair::m1));
int main() {}
END

block plan-language 1 | run | diff <(echo 49) -

run <<END
#include <gpupp/procedure.h>
int main() {
  int n = 2;
  float factor = 3, a[] = {1, 2};
  double sum = 0;
$(block plan-language 2)
  return sum != 9;
}
END

cp "$project"/examples/extension/{units.cpp,string_switch.*} .
code=$(cat string_switch.*)
# The others are a sketch, a module that writes nothing, and sessions.
for number in 2 5 6 7 8 10 12; do
  lines=$(block extension-tutorial $number | grep .)
  ! grep -vxFf <(echo "$code") <<<"$lines" || exit 1
done
block extension-tutorial 9 >session
sed -n 's/^\$ //p' session | bash -e | diff <(grep -v '^\$ ' session) -
