"""Pipes logs of 1 GB in several shapes through `irwhy triage`, beside `grep -c error:`.

Usage: python3 bench/triage.py [--irwhy PATH] [--megabytes N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = "/home/builder/worker/llvm-project"
FRAMES = "".join(
    f"# | #{n} 0x0000aaaa{n:08x} llvm::Pass{n}::run(llvm::Module&) {ROOT}/llvm/lib/IR/P.cpp:{n}:3\n"
    for n in range(70)
)
FAILURE = (
    "FAIL: LLVM :: Other/t{0}.ll (1 of 9)\n"
    "******************** TEST 'LLVM :: Other/t{0}.ll' FAILED ********************\n"
    f"# RUN: at line 1\n/build/bin/opt -S {ROOT}/llvm/test/Other/t.ll\n{FRAMES}"
    "********************\n"
)
WARNING = (
    f"{ROOT}/llvm/lib/IR/Value.cpp:12:7: warning: unused variable 'x' [-Wunused-variable]\n"
    "   12 |   int x = 0;\n      |       ^\n1 warning generated.\n"
)


def build_and_test(n: int) -> str:
    return (
        f"{n}.123 [{n}/64/9000] Building CXX object lib/IR/CMakeFiles/Core.dir/F{n}.cpp.o\n"
        f"{WARNING}PASS: LLVM :: Transforms/InstCombine/t{n}.ll ({n} of 9000)\n"
    )


def decorated(n: int) -> str:
    stamp = "2026-01-02T03:04:05.6789012Z \x1b[1m"
    return "".join(f"{stamp}{line}\x1b[0m\r\n" for line in build_and_test(n).splitlines())


def as_json(n: int) -> str:
    return json.dumps({"code": "PASS", "name": f"LLVM :: t{n}.ll", "output": WARNING}) + ","


def as_xml(n: int) -> str:
    return f'<testcase classname="LLVM.Transforms/InstCombine" name="t{n}.ll" time="0.01"/>'


LAST = FAILURE.format("last")
# What comes first, each of the many pieces, and what comes last, which has a failure.
SHAPES: dict[str, tuple[str, Callable[[int], str], str]] = {
    "a build and its tests": ("", build_and_test, LAST),
    "timestamped, in colour": ("", decorated, LAST),
    "all failures": ("", FAILURE.format, LAST),
    "one line": ("", lambda n: build_and_test(n).replace("\n", " "), "\n" + LAST),
    "JSON, one line": ('{"tests":[', as_json, '{"code":"FAIL","name":"LLVM :: last.ll"}]}'),
    "XML, one line": ("<testsuite>", as_xml, "<testcase><failure/></testcase></testsuite>"),
}


def measure(*words: str | Path) -> tuple[float, float, int]:
    """Seconds, megabytes of memory and exit status."""
    start = time.perf_counter()
    child = subprocess.Popen(words, stdout=subprocess.PIPE)
    while child.stdout and child.stdout.read(1 << 16):
        pass
    _, status, usage = os.wait4(child.pid, 0)
    return time.perf_counter() - start, usage.ru_maxrss / 1e3, os.waitstatus_to_exitcode(status)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--megabytes", type=int, default=1000)
    options = parser.parse_args()
    met = True
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log"
        for name, (first, piece, last) in SHAPES.items():
            block = "".join(map(piece, range(2500)))
            with log.open("w", newline="") as file:
                file.write(first)
                while file.tell() < options.megabytes * 1e6:
                    file.write(block)
                file.write(last)
            seconds, memory, status = measure(options.irwhy, "triage", log, "--changed", "x.cpp")
            speed = log.stat().st_size / 1e6 / seconds
            ratio = seconds / measure("grep", "-c", "error:", log)[0]
            print(f"{name}: {speed:.0f} MB/s, {memory:.0f} MB, {ratio:.1f} times grep's time")
            met &= speed >= 100 and memory < 200 and status == 3
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
