# shellcheck shell=bash
# expect PATTERN [NAME=VALUE...] COMMAND...
expect() {
  local pattern=$1 output
  shift
  if output=$(env "$@" 2>&1) && [[ $output =~ $pattern ]]; then return; fi
  printf 'expected /%s/ from: %s\ngot: %s\n' "$pattern" "$*" "$output"
  return 1
}
