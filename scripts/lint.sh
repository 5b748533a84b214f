#!/usr/bin/env bash
# lint.sh [PATH...]
# Runs the linters over the checkout, or the C++ ones over the PATHs only. It needs a build in build/.
#
# The C++ tools cannot read gpupp's syntax. So clang-format sees a gpu loop without its annotation, and
# clang-tidy sees the serial twin of an example. The meta-language is left alone, and so are annotated test
# inputs, whose layout and mistakes are what is tested.
set -euo pipefail
cd "$(dirname "$0")/.."

files() {
  git ls-files --cached --others --exclude-standard -- "$@" ':!test/conformance'
}

is_plain_cpp() {
  build/gpupp -nosourcelines -I. $EXAMPLE_FLAGS "$1" 2>/dev/null | cmp --silent - "$1"
}

without_annotations() {
  sed -E -e 's/^\$ //' -e '/^ *((collapse|optimized|vectorized)\(|gpu(<| for | while |$))/! b' \
    -e ':more; s/^( *)(.*\s)?gpu(<.*>)? (for|while) /\1\4 /; t; /(>|\bgpu)$/ d; N; b more' "$1"
}

check_format() {
  diff -u --label "$1" --label "$1 (clang-format)" "$2" <(clang-format-14 --assume-filename="$1" <"$2")
}

tidy() {
  local findings
  findings=$(clang-tidy-14 --quiet --config-file=.clang-tidy --extra-arg=-Wno-unknown-warning-option "$@" 2>&1) ||
    { echo "$findings" && false; }
}

lint_cpp() {
  local file=$1 status=0 copy=build/lint/$1
  if is_plain_cpp "$file"; then
    check_format "$file" "$file" || status=1
    [[ $file != *.cpp ]] || tidy -p build/lint "$file" || status=1
  elif [[ $file != test/* ]] && ! grep -qE '^#(def_|use_rules|scan|parse|preproc_)' "$file"; then
    mkdir -p "$(dirname "$copy")"
    without_annotations "$file" >"$copy"
    check_format "$file" "$copy" || status=1
    if [[ $file == *.cpp ]]; then
      build/gpupp --serial -I. $EXAMPLE_FLAGS "$file" -o "$copy" &&
        tidy "$copy" -- -std=c++20 -fopenmp -I. -Iinclude -iquote "$(dirname "$file")" \
          -DCL_TARGET_OPENCL_VERSION=120 $EXAMPLE_FLAGS || status=1
    fi
  fi
  return $status
}
export -f is_plain_cpp without_annotations check_format tidy lint_cpp

bash scripts/setup.sh test lint
EXAMPLE_FLAGS=$(pkg-config --cflags-only-I eigen3 mpi-cxx | sed -E 's/(^| )-I/ -isystem /g')
export EXAMPLE_FLAGS
# Clang cannot read a header that g++ has precompiled.
mkdir -p build/lint
sed -E 's/ -Winvalid-pch -include [^ ]+//' build/compile_commands.json >build/lint/compile_commands.json

status=0
files "$@" | grep -E '\.(cpp|h)$' | xargs -d '\n' -n 1 -P "$(nproc)" bash -c 'lint_cpp "$1"' lint_cpp || status=1
if (($# == 0)); then
  build/gpupp --test-rules test/prolog/check.plt || status=1
  files '*.sh' .ci/run | xargs -d '\n' shellcheck --shell=bash --severity=error || status=1
fi
((status == 0)) && echo "The linters found nothing."
