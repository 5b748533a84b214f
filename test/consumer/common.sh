# What the consumer tests share. Each is called as `SCRIPT SOURCE_DIR BUILD_DIR` and works in a scratch
# folder, on a copy of project/ whose path has spaces.
set -euo pipefail

checkout=$1 build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
project="$scratch/my project"
cp -r "$checkout/test/consumer/project" "$project"
export GPUPP_DEVICE=host
joined=-DCMAKE_PROJECT_gpupp_INCLUDE=$checkout/test/consumer/join-sources.cmake

fail() {
  echo "FAILED: $1"
  exit 1
}

need() {
  local tool
  for tool; do
    command -v "$tool" >/dev/null || { echo "Skipped: no $tool" && exit 77; }
  done
}

expect_equal() {
  [[ $2 == "$3" ]] || fail "$1: expected '$2', got '$3'"
}

expect_text() {
  grep -qE -- "$1" "$2" || { cat "$2" && fail "$2 does not match '$1'"; }
}

configure_consumer() {
  cmake -S "$project" -B "my build" "$@"
}

# expect_build "SOURCES THAT GET TRANSLATED" "WHAT THE PROGRAM PRINTS"
expect_build() {
  cmake --build "my build" --parallel "${jobs:-1}" | tee log
  expect_equal translated "$1" "$(sed -n 's|.*Translating .*/my project/||p' log | sort -u | xargs)"
  [[ $1 ]] || ! grep -E 'Building|Linking' log || fail "something was rebuilt for no reason"
  expect_equal output "$2" "$("my build/tools/consumer" | xargs)"
}

expect_first_build() {
  expect_build "left/loop.cpp right/loop.cpp tools/main.cpp" "hello 127 8"
  expect_build "" "hello 127 8"
}

expect_exact_rebuilds() {
  sed -i s/100/200/ "$project/left/offset.h"
  expect_build left/loop.cpp "hello 227 8"
  sed -i s/hello/goodbye/ "$project/rules/greeting.pl"
  expect_build tools/main.cpp "goodbye 227 8"
  mv "$project"/left/{offset,shift}.h
  sed -i s/offset.h/shift.h/ "$project/left/loop.cpp"
  # A loop may call what the other sources define.
  expect_build "left/loop.cpp right/loop.cpp" "goodbye 227 8"
  configure_consumer
  expect_build "" "goodbye 227 8"
}
