#!/usr/bin/env bash
# Checks the format and the lint of all code, tests included.
set -euo pipefail
cd "$(dirname "$0")/.."

git ls-files -z '*.c' '*.cpp' '*.h' | xargs -0 clang-format-22 --dry-run --Werror

ruff check .
ruff format --check .
mypy --strict bench
actionlint examples/github-actions.yml

# A build of its own, so that clang-tidy does not depend on the compiler that
# made a precompiled header. Nothing in it is compiled. Reading LLVM's headers
# takes most of the time, so each library is read as one unit.
scripts/configure.sh build-lint -DIRWHY_BUILD_TESTS=ON -DIRWHY_LINT=ON -DIRWHY_WERROR=ON \
  -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON
run-clang-tidy-22 -p build-lint -quiet -j "$(nproc)" '/(bench|examples|fuzz|src|tests|unittests)/'
