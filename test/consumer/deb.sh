#!/usr/bin/env bash
# The contents of the .deb work through the CMake package under Make, and through pkg-config in a Makefile.
source "$(dirname "$0")/common.sh"
need dpkg-deb dpkg-shlibdeps file make pkg-config

cpack --config "$build/CPackConfig.cmake" -B "$scratch/package"
dpkg-deb --field package/gpupp_*.deb Depends >depends
for dependency in libpcre2-8 libclang-cpp19 libclang-common-19-dev libllvm19 swi-prolog-core ocl-icd-opencl-dev 'g\+\+'; do
  expect_text "$dependency" depends
done
dpkg-deb --extract package/gpupp_*.deb root

for option in $(root/usr/bin/gpupp --help | grep -oE '(^| )--?[A-Za-z][-A-Za-z]*'); do
  sed 's/\\-/-/g' root/usr/share/man/man1/gpupp.1 | grep -F -- "$option" >/dev/null ||
    fail "the man page lacks $option"
done

configure_consumer -G "Unix Makefiles" -DCMAKE_PREFIX_PATH="$scratch/root/usr"
expect_first_build
expect_exact_rebuilds

export PATH=$scratch/root/usr/bin:$PATH PKG_CONFIG_PATH=$scratch/root/usr/lib/pkgconfig
make -C "$project" LDFLAGS="$CXXFLAGS"
make -C "$project" --question || fail "make would rebuild for no reason"
sed -i s/200/300/ "$project/left/shift.h"
make -C "$project" LDFLAGS="$CXXFLAGS" | tee log
expect_equal translated left/loop.cpp "$(sed -n 's/^gpupp .* //p' log)"
expect_equal output "goodbye 327 8" "$("$project/consumer" | xargs)"
