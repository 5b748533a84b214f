#!/bin/sh
# gpupp-translate.sh FLAGS OTHERS SOURCE COMPILER GPUPP ARGUMENT...
# Runs GPUPP with those of the compiler flags in the file FLAGS, one to a line, that it also takes. Those that
# change the compiler's own macros, headers or layouts become part of the command COMPILER.
# OTHERS.C and OTHERS.CXX list the program's sources in groups: a line `--`, flags, and lines `--with=PATH`.
set -eu

# The lines of these files, with each folder or macro joined to its option.
flags_in() {
  cat "$@" | while IFS= read -r line; do
    case $line in
      SHELL:*) printf '%s\n' "${line#SHELL:}" | xargs printf '%s\n' ;;
      *) printf '%s\n' "$line" ;;
    esac
  done | sed -E '/^-([DUI]|iquote|isystem)$/ { N; s/\n//; }'
}

escape='s/[[:blank:]"'\''\\]/\\&/g'

flags=$(flags_in "$1")
others=$(flags_in "$2.C" "$2.CXX" |
  sed -En "/^--(with=|\$)/p; s/^(-fopenmp)=.*/\\1/; /^-([DUI].|iquote.|isystem.|f(no-)?openmp)/ { $escape; s/^/ /p; }")
source=$3 compiler=$4 gpupp=$5 standard=
shift 5

while IFS= read -r flag; do
  case $flag in
    -[DUI] | -mllvm) ;;
    -[DUI]*) set -- "$@" "$flag" ;;
    -iquote?*) set -- "$@" -iquote "${flag#-iquote}" ;;
    -isystem?*) set -- "$@" -isystem "${flag#-isystem}" ;;
    -std=?*) standard=$flag ;;
    -m?* | -f*signed-char | -fshort-enums | -fpack-struct* | -fwrapv | -ffast-math | -pthread | -stdlib=* | --sysroot=*)
      compiler="$compiler $(printf '%s\n' "$flag" | sed "$escape")"
      ;;
  esac
done <<END
$flags
END

# What a source's own flags start from. With -fopenmp-simd, half of OpenMP holds, and gpupp is told nothing.
case $compiler$others in
  *-fopenmp-simd*) openmp= ;;
  *) case $compiler in *-fopenmp*) openmp=-fopenmp ;; *) openmp=-fno-openmp ;; esac ;;
esac

while IFS= read -r line; do
  case $line in
    --) own=" $openmp" ;;
    " "-f*openmp-*) ;;
    " "*) own=$own$line ;;
    "--with=$source") ;;
    --with=*)
      set -- "$@" ${own:+"--with-flags=$own"} "$line"
      own=
      ;;
  esac
done <<END
$others
END
exec "$gpupp" --compiler "$compiler" ${standard:+"$standard"} "$@"
