#!/usr/bin/env bash
# lint.sh [PATH...]
# Runs the linters over the checkout, or the C++ ones over the PATHs only. It needs a build in build/.
#
# The C++ tools cannot read gpupp's syntax. So clang-format sees a gpu loop without its annotation, and
# clang-tidy sees the serial twin of an example. The meta-language is left alone, and so are annotated test
# inputs, whose layout and mistakes are what is tested.
#
# clang-tidy spends nearly all its time in system headers, so it reads the sources of a folder as one unit.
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
    [[ $file != *.cpp ]] || echo "$file" >>build/lint/plain-sources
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

# Sources share a unit if they agree in folder, flags and use of Clang's or LLVM's names, which clash.
# A program, or a source that the build does not compile, stands alone.
unit_key() {
  local flags
  if grep -q '^int main(' "$1" || ! flags=$(grep -F -- "-c $PWD/$1\"" build/lint/compile_commands.json); then
    echo "$1"
  else
    echo "${1%/*}" "$(sed -E 's/ -o .*| -O[0-3]//g' <<<"$flags")" "$(grep -E '^using namespace (clang|llvm);' "$1")"
  fi
}

# Prints the sources of each unit on a line, the largest unit first.
units() {
  local file
  local -A members
  while read -r file; do
    members[$(unit_key "$file")]+=" $file"
  done < <(sort build/lint/plain-sources)
  printf '%s\n' "${members[@]}" | awk 'NF { print NF $0 }' | sort -rn | cut -d ' ' -f 2-
}

# Turns the places in a unit, in the findings on standard input, into places in its sources.
at_sources() {
  awk -F : -v OFS=: -v unit="$1" '
    NR == FNR { if (/^#line 1 "/) { split($0, quoted, "\""); start = FNR }; file[FNR] = quoted[2]; line[FNR] = FNR - start; next }
    $1 == unit && $2 in file { $1 = file[$2]; $2 = line[$2] }
    { print }' "$1" -
}

# The sources are joined, not included, because some checks look at the main file only.
tidy_unit() {
  local folder=$PWD/build/lint/units/$1
  if (($# == 1)); then
    tidy -p build/lint "$1"
    return
  fi
  mkdir -p "$folder"
  awk 'FNR == 1 { print "#line 1 \"" FILENAME "\"" } { print }' "$@" >"$folder/unit.cpp"
  sed "s|$PWD/$1\"|$folder/unit.cpp\"|" build/lint/compile_commands.json >"$folder/compile_commands.json"
  tidy -p "$folder" --extra-arg="-iquote$PWD/${1%/*}" "$folder/unit.cpp" | at_sources "$folder/unit.cpp"
}
export -f is_plain_cpp without_annotations check_format tidy lint_cpp at_sources tidy_unit

bash scripts/setup.sh test lint
EXAMPLE_FLAGS=$(pkg-config --cflags-only-I eigen3 mpi-cxx | sed -E 's/(^| )-I/ -isystem /g')
export EXAMPLE_FLAGS
# Clang cannot read a header that g++ has precompiled.
mkdir -p build/lint
sed -E 's/ -Winvalid-pch -include [^ ]+//' build/compile_commands.json >build/lint/compile_commands.json
: >build/lint/plain-sources

status=0
files "$@" | sed -nE '/\.(cpp|h)$/ p' | xargs -r -d '\n' -n 1 -P "$(nproc)" bash -c 'lint_cpp "$1"' lint_cpp || status=1
units | xargs -r -L 1 -P "$(nproc)" bash -o pipefail -c 'tidy_unit "$@"' tidy_unit || status=1
if (($# == 0)); then
  build/gpupp --test-rules test/prolog/check.plt || status=1
  files '*.sh' .ci/run | xargs -d '\n' shellcheck --shell=bash --severity=error || status=1
fi
((status == 0)) && echo "The linters found nothing."
