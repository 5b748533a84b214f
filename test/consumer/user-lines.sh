#!/usr/bin/env bash
# user-lines.sh SOURCE_DIR BUILD_DIR gdb|sanitizer: the tool names the lines of the annotated file.
source "$(dirname "$0")/common.sh"

source=$checkout/test/consumer/overflow.cpp
function_line=$(sed -n '/in the function/=' "$source")
body_line=$(sed -n '/in the body/=' "$source")
"$GPUPP" "$source" -o out.cpp
eval "flags=($CXXFLAGS $("$GPUPP" --cflags --libs))"
export OMP_NUM_THREADS=1

if [[ $3 == gdb ]]; then
  need gdb
  "$CXX" -g out.cpp "${flags[@]}" -o program
  gdb -nx -batch -ex "break overflow.cpp:$body_line if i == 3" -ex run -ex 'print value' \
    -ex "break overflow.cpp:$function_line" -ex continue ./program >log 2>&1
  expect_text "out\[i\] = value;  // in the body" log
  expect_text '^\$1 = 6$' log
  expect_text "twice \(v=4\) at .*overflow.cpp:$function_line" log
else
  "$CXX" -g -fsanitize=address out.cpp "${flags[@]}" -o program
  # The sanitizers of some compilers cannot start under a recent kernel's address randomisation.
  ! setarch --addr-no-randomize ./program 2>log || fail "the overflow went unnoticed"
  expect_text "heap-buffer-overflow .*overflow.cpp:$body_line" log
fi
