#!/usr/bin/env bash
# Builds the package for another system, and runs tests on it under an emulator.
# Usage: tools/emulate.sh arm64|windows BIN [arguments for pytest], where BIN has the build tools.
# docs/development.md lists what each system needs.
set -euo pipefail
system=$1 bin=$(realpath "$2") home=$PWD/build/$1
shift 2

case $system in
  arm64)
    conda_platform=linux-aarch64 module=_core.so packages=$home/python/lib/python3.11/site-packages
    wheels=(--platform=manylinux{2014,_2_17,_2_24,_2_26,_2_27,_2_28}_aarch64)
    toolchain=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++
      -DPython_INCLUDE_DIR="$home/python/include/python3.11")
    python=("$home/python/bin/emulated")
    ;;
  windows)
    conda_platform=win-64 module=_core.pyd packages=$home/python/Lib/site-packages
    wheels=(--platform win_amd64 colorama psutil tzdata)  # pip takes the markers of this system
    toolchain=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix
      -DCMAKE_MODULE_LINKER_FLAGS=-static -DPython_INCLUDE_DIR="$home/python/include"
      -DPython_LIBRARY="$home/python/libs/python311.lib")
    # Wine's own C runtime lacks functions that NumPy calls.
    export WINEPREFIX=$home/wine WINEDEBUG=-all WINEDLLOVERRIDES=ucrtbase=n
    export WINEPATH=$home/python/Library/bin
    python=(wine "$home/python/python.exe")
    ;;
esac

if [ ! -e "$home/installed" ]; then
  micromamba create -qy -p "$home/python" --platform $conda_platform -c conda-forge python=3.11
  "$bin/pip" install -q --target "$packages" --python-version 3.11 --only-binary :all: \
    "${wheels[@]}" -r "$bin/../.dependencies.txt" hypothesis mpmath pandas pytest scikit-learn
  [ "$system" = arm64 ] || rm -rf "$home/python/lib"  # Wine would take it for Lib
  touch "$home/installed"
fi
if [ "$system" = arm64 ]; then  # it is sys.executable, so that Python can start itself again
  printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu -0 "$0" %s "$@"\n' \
    "$home/python/bin/python3.11" > "${python[0]}"
  chmod +x "${python[0]}"
fi

"$bin/cmake" -S . -B "$home/objects" -G Ninja -DCMAKE_MAKE_PROGRAM="$bin/ninja" \
  -DCMAKE_BUILD_TYPE=Release -DPython_EXECUTABLE="$bin/python" \
  -Dnanobind_DIR="$("$bin/python" -m nanobind --cmake_dir)" "${toolchain[@]}" > /dev/null
"$bin/cmake" --build "$home/objects"
rm -rf "$packages/vcdim"
cp -r src/vcdim "$packages"
rm -f "$packages"/vcdim/_core*.so
cp "$home"/objects/_core*.[sp][oy]* "$packages/vcdim/$module"

# Wine gives Python pipes, but no other kind of stream.
emulated() { : | "${python[@]}" "$@" 2>&1 | cat; }
emulated -c "from vcdim import _core; print('Kernels:', *_core.instruction_sets())"
emulated -m pytest -q -p no:cacheprovider "$@"
