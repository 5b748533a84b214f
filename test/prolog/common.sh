# shellcheck shell=bash
# What the scripts of this folder share. Each runs $GPUPP on small inputs in a folder of its own.
set -u
# shellcheck disable=SC2034
tests=$(cd "$(dirname "$0")" && pwd)
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
mkdir "$root/project" "$root/tmp"
cd "$root/project" || exit 1
export TMPDIR="$root/tmp"
failures=0
options=()

fail() {
  failures=$((failures + 1))
  printf 'FAILED: %s\n' "$1"
  for file in in.cpp out err; do
    printf -- '--- %s\n' "$file"
    head -c 1500 "$file"
  done
}

finish() { exit $((failures > 0)); }

# write_module BODY [ARGUMENT]: in.cpp defines m(A), with BODY from line 2 on, and then calls it.
write_module() { printf '#def_module() m(A) {\n%s\n};\nm(%s)\n' "$1" "${2-0}" > in.cpp; }

# write_goal GOAL [RULE_FILE]: the goal stands on line 2, without braces around its text.
write_goal() {
  write_module "@goal:-$1. @goal:-brackets_off."
  if [ $# -gt 1 ]; then printf '#use_rules("%s")\n' "$2" >> in.cpp; fi
}

translate() {
  "$GPUPP" --stop-after=meta -nosourcelines "${options[@]}" in.cpp > out 2> err
  status=$?
  [ -z "$(ls -A "$TMPDIR")" ] || fail "the scratch folder is left behind"
}

# gives NAME TEXT: in.cpp translates quietly to TEXT, blank lines and blanks at line ends aside.
gives() {
  translate
  local text
  text=$(LC_ALL=C sed 's/^ *//; s/ *$//; /^$/d' out)
  [ $status = 0 ] && [ ! -s err ] && [ "$text" = "$2" ] || fail "$1: expected $2"
}

# says NAME STATUS PATTERN...: it ends with STATUS, and each PATTERN matches a line of standard error.
says() {
  local name=$1 expected=$2 pattern
  shift 2
  translate
  [ $status = "$expected" ] || fail "$name: exit status $status"
  [ "$expected" = 0 ] || [ ! -s out ] || fail "$name: there is output"
  for pattern; do
    grep -q -- "$pattern" err || fail "$name: no line matches $pattern"
  done
}
