#!/bin/sh
# gpupp-translate.sh FLAGS COMPILER GPUPP ARGUMENT...
# Runs GPUPP with those of the compiler flags in the file FLAGS, one to a line, that it also takes. Those that
# change the compiler's own macros, headers or layouts become part of the command COMPILER.
set -eu
flags=$(
  while IFS= read -r line; do
    case $line in
      SHELL:*) printf '%s\n' "${line#SHELL:}" | xargs printf '%s\n' ;;
      *) printf '%s\n' "$line" ;;
    esac
  done <"$1"
)
compiler=$2 gpupp=$3 standard=
shift 3

pending=
while IFS= read -r flag; do
  case $pending$flag in
    -[DUI] | -mllvm) ;;
    -[DUI]*) set -- "$@" "$pending$flag" ;;
    -iquote?*) set -- "$@" -iquote "${flag#-iquote}" ;;
    -isystem?*) set -- "$@" -isystem "${flag#-isystem}" ;;
    -std=?*) standard=$flag ;;
    -m?* | -f*signed-char | -fshort-enums | -fpack-struct* | -fwrapv | -ffast-math | -pthread | -stdlib=* | --sysroot=*)
      compiler="$compiler $(printf '%s\n' "$flag" | sed 's/[[:blank:]"'\''\\]/\\&/g')"
      ;;
  esac
  case $flag in
    -[DUI] | -iquote | -isystem) pending=$flag ;;
    *) pending= ;;
  esac
done <<END
$flags
END
exec "$gpupp" --compiler "$compiler" ${standard:+"$standard"} "$@"
