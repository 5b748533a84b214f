#!/bin/sh
# gpupp-translate.sh FLAGS COMMAND...
# Runs COMMAND with those of the compiler flags in the file FLAGS, one to a line, that gpupp also takes.
set -eu
flags=$(
  while IFS= read -r line; do
    case $line in
      SHELL:*) printf '%s\n' "${line#SHELL:}" | xargs printf '%s\n' ;;
      *) printf '%s\n' "$line" ;;
    esac
  done <"$1"
)
shift

pending=
while IFS= read -r flag; do
  case $pending$flag in
    -[DUI]) ;;
    -[DUI]*) set -- "$@" "$pending$flag" ;;
    -iquote?*) set -- "$@" "-I${flag#-iquote}" ;;
    -isystem?*) set -- "$@" "-I${flag#-isystem}" ;;
  esac
  case $flag in
    -[DUI] | -iquote | -isystem) pending=$flag ;;
    *) pending= ;;
  esac
done <<END
$flags
END
exec "$@"
