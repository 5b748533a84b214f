#!/usr/bin/env bash
# setup.sh [test] [lint]
# Installs, on Debian or Ubuntu, whatever is missing to build gpupp, and to test or lint it.
set -euo pipefail

packages=(cmake g++ libclang-19-dev libclang-cpp19-dev libgmock-dev libgtest-dev libpcre2-dev librandom123-dev
  llvm-19-dev ninja-build ocl-icd-opencl-dev pkgconf swi-prolog-core swi-prolog-core-packages)
for purpose; do
  case $purpose in
    test) packages+=(dpkg-dev file gdb git intel-opencl-icd libboost-dev libeigen3-dev libopenmpi-dev make mesa-opencl-icd openmpi-bin pocl-opencl-icd time) ;;
    lint) packages+=(clang clang-format-14 clang-tidy-14 git libclang-rt-dev libomp-dev oclgrind shellcheck) ;;
    *)
      echo "usage: $0 [test] [lint]" >&2
      exit 2
      ;;
  esac
done

if ! command -v apt-get >/dev/null; then
  echo "No apt-get here; going on as if these were installed: ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
    missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get -qq update
"${as_root[@]}" apt-get -qq install --no-install-recommends "${missing[@]}"
