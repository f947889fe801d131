#!/usr/bin/env bash
# usage: setup.sh GROUP...   where a group is build, test, browser or lint
# Installs the Debian packages for what is missing, or says what that is.
set -euo pipefail
source "$(dirname "$0")/llvm.sh"

has() { command -v "$1" >/dev/null; }
has_llvm() { [[ -f $(llvm_config --cmakedir)/LLVMConfig.cmake ]] && has_llvm_tool opt; }
has_lit() { has_llvm_tool FileCheck && { has_llvm_tool lit || has lit; }; }
has_header() {
  local compiler=${CXX:-c++}
  if has_llvm_tool clang++; then compiler=$(llvm_config --bindir)/clang++; fi
  "$compiler" -E -x c++ - <<<"#include <$1>" &>/dev/null
}

has_libxml2() { has xml2-config || pkg-config --exists libxml-2.0 2>/dev/null; }

has_sanitizers() {
  has_llvm_tool clang &&
    "$(llvm_config --bindir)/clang" -fsanitize=address -x c - -o /dev/null <<<'int main(){}' &>/dev/null
}

required=()
optional=()
need() { "${@:2}" || required+=("$1"); }
want() { "${@:2}" || optional+=("$1"); }

for group in "$@"; do
  case $group in
  build)
    need cmake has cmake
    need ninja-build has ninja
    need llvm-22-dev has_llvm
    want clang-22 has_llvm_tool clang++
    # `codegen` links with it, and so does a run with libraries of machine code.
    want lld-22 has_llvm_tool ld.lld
    need g++ has_header vector
    need libz3-dev has_header z3.h
    need libffi-dev has_header ffi.h
    need libxml2-dev has_libxml2
    need rapidjson-dev has_header rapidjson/reader.h
    # LLVM's CMake package links these, where it was built with them.
    want libzstd-dev has_header zstd.h
    want zlib1g-dev has_header zlib.h
    want ccache has ccache
    ;;
  test)
    need clang-22 has_llvm_tool clang
    need llvm-22-tools has_lit
    need llvm-22-runtime has_llvm_tool lli
    need libgtest-dev has_header gtest/gtest.h
    need python3 has python3
    # The tests of `triage` read what these really print.
    need lld-22 has_llvm_tool ld.lld
    need libclang-rt-22-dev has_sanitizers
    need make has make
    need git has git
    need zlib1g-dev has_header zlib.h
    need procps has pgrep
    # A second release, with both pass managers, for `--opt`.
    want llvm-14 has opt-14
    # `codegen` for other targets.
    want qemu-user has qemu-aarch64
    want libstdc++-12-dev-arm64-cross test -d /usr/lib/gcc-cross/aarch64-linux-gnu
    want libstdc++-12-dev-riscv64-cross test -d /usr/lib/gcc-cross/riscv64-linux-gnu
    # Debian 12's plain `rustc` is too old for the tests.
    want rustc-web has rustc
    want cargo-web has cargo
    want csmith has csmith
    want libcsmith-dev has_header csmith/csmith.h
    ;;
  browser)
    need chromium has chromium
    ;;
  lint)
    need clang-format-22 has clang-format-22
    need clang-tidy-22 has run-clang-tidy-22
    need git has git
    need make has make
    need mypy has mypy
    ;;
  *) echo "setup.sh: unknown group: $group" >&2 && exit 2 ;;
  esac
done

give_up() {
  if ((${#required[@]} == 0)); then
    echo "Going on without: ${optional[*]}"
    exit 0
  fi
  echo "Cannot install what is missing, because $1." >&2
  echo "Install your system's equivalent of these Debian packages: ${required[*]}" >&2
  echo "For an LLVM 22 that is not on PATH, set LLVM_CONFIG to its llvm-config." >&2
  exit 1
}

((${#required[@]} + ${#optional[@]} > 0)) || exit 0
has apt-get || give_up "this system has no apt-get"
as_root=()
if ((EUID != 0)); then
  has sudo || give_up "you are not root and there is no sudo"
  as_root=(sudo)
fi

mapfile -t missing < <(printf '%s\n' "${required[@]}" "${optional[@]}" | sort -u)
echo "About to install: ${missing[*]}"
"${as_root[@]}" apt-get update -qq || give_up "apt-get update failed"
apt-get install --simulate "${missing[@]}" &>/dev/null ||
  give_up "apt cannot find it all (Debian 12 has LLVM 22 in bookworm-security)"
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -qq -y --no-install-recommends "${missing[@]}"
