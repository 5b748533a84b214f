#!/usr/bin/env bash
# example.sh [NAME [ARGUMENT...]]
# Installs what is missing, builds gpupp in build/, then translates, compiles and runs examples/NAME.cpp.
set -euo pipefail
cd "$(dirname "$0")/.."

name=${1:-cells}
if [[ ! -f examples/$name.cpp ]]; then
  echo "There is no examples/$name.cpp. Choose from:" "$(basename -s .cpp examples/*.cpp | xargs)" >&2
  exit 2
fi

purpose= compiler=g++ options=
case $name in
  pca) purpose=test compiler="g++ -isystem /usr/include/eigen3" options="-isystem /usr/include/eigen3 " ;;
  *_mpi) purpose=test compiler=mpicxx options="--compiler mpicxx " ;;
esac

bash scripts/setup.sh ${purpose:+"$purpose"}
CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake -S . -B build
cmake --build build --parallel "$(nproc)" --target gpupp gpupp_runtime

show_and_run() {
  echo "\$ $1"
  eval "$1"
}

out=build/example
mkdir -p $out
export GPUPP_REPORT=$out/$name.html
show_and_run "build/gpupp ${options}examples/$name.cpp > $out/$name.cpp"
show_and_run "$compiler -O2 -Iexamples $out/$name.cpp $(build/gpupp --cflags --libs) -o $out/$name"
echo "\$ GPUPP_REPORT=$GPUPP_REPORT $out/$name ${*:2}"
"$out/$name" "${@:2}"
echo "Open $GPUPP_REPORT to see where the time went."
