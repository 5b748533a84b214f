#!/bin/sh
# Usage: failures.sh PROGRAM, the built device_groups.cpp. Each failure ends it with status 255 and a message.
program=$1
empty=$(mktemp -d)
trap 'rm -r "$empty"' EXIT

expect() {
  message=$("$program" "$1" 2>&1 >"$empty/output")
  status=$?
  case $status:$message in
    255:*"$2"*) test -s "$empty/output" || return 0 ;;
  esac
  echo "$1: expected status 255 and '$2' on standard error alone, but got $status and: $message"
  exit 1
}

expect device "No Such Device"
expect group "cannot divide 5 items into work-groups of 2"
expect size "the size of 'out' is negative"
expect pointer "'cell' of item 0 points outside"
expect build "host_rows"
export OCL_ICD_VENDORS="$empty"
expect build "device"
