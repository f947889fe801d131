#!/usr/bin/env bash
# usage: configure.sh BUILD-DIR [CMAKE-FLAG...]
# Configures a build against the LLVM 22 that is here, with its clang if it has one.
set -euo pipefail
source "$(dirname "$0")/llvm.sh"

build=$1
shift
if [[ ! -f $build/CMakeCache.txt ]]; then
  set -- -G Ninja -DLLVM_DIR="$(llvm_config --cmakedir)" "$@"
  if [[ -z ${CXX:-} ]] && has_llvm_tool clang++; then
    tools=$(llvm_config --bindir)
    set -- -DCMAKE_C_COMPILER="$tools/clang" -DCMAKE_CXX_COMPILER="$tools/clang++" "$@"
  fi
fi
cmake -S "$(dirname "$0")/.." -B "$build" --log-level=WARNING "$@"
