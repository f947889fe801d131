"""Measures `irwhy reduce` against llvm-reduce, on faults planted in -O2 for Csmith programs.

Usage: python3 bench/reduce.py [--irwhy PATH] [--plugin PATH]

irwhy is given the program and -O2, and must find the pass itself. llvm-reduce is given what an
expert would: the IR just before that pass, and a script that runs the pass alone. Both use every
core. It exits 1 if a bar is missed.
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench import csmith_ir, tool

MIN_RATIO = 10.0
# A seed for Csmith, and a fault from tests/plugin.
CASES = [
    (1, "crash"),
    (3, "fatal-error"),
    (4, "broken-ssa"),
    (7, "crash"),
    (1, "wrong-fold"),
    (2, "dropped-store"),
    (5, "wrong-fold"),
]


def script_for(verdict: str, command: list[str], original: Path) -> str:
    """A test of the same fault in the file `$1`, as users of llvm-reduce write one."""
    opt = shlex.join([tool("opt"), *command[1:-1]])
    if verdict != "miscompile":
        quiet = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}
        status = subprocess.run(
            ["sh", "-c", f'{opt} "$0"; exit $?', original], capture_output=True, env=quiet
        ).returncode
        return f'LLVM_DISABLE_SYMBOLIZATION=1 {opt} "$1" 2>/dev/null\ntest $? = {status}\n'
    run = f"timeout 1 {tool('lli')} -O0"
    return (
        f'before=$({run} "$1" 2>/dev/null) || exit 1\n'
        f'{opt} "$1" -o "$1.opt" 2>/dev/null || exit 1\n'
        f'after=$({run} "$1.opt" 2>/dev/null) || after=failed\n'
        'rm "$1.opt"\n'
        'test "$before" != "$after"\n'
    )


def timed(command: list[str], scratch: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=scratch, check=True, capture_output=True)
    return time.perf_counter() - start


def instructions(path: Path) -> int:
    return len(re.findall(r"^  [%a-z]", path.read_text(), re.MULTILINE))


def compare(irwhy: str, plugin: str, seed: int, fault: str, scratch: Path) -> tuple[float, bool]:
    """Returns how many times as fast irwhy is, and whether its result is no larger."""
    program = csmith_ir(seed, scratch)
    flags = [program, "-O2", f"-load-pass-plugin={plugin}", f"-plant={fault}"]
    explained = subprocess.run([irwhy, *flags, "--format=json"], cwd=scratch, capture_output=True)
    report = json.loads(explained.stdout)
    before = scratch / report["reproducer"]["file"]
    script = scratch / "interesting.sh"
    command = shlex.split(report["reproducer"]["command"])
    script.write_text("#!/bin/sh\n" + script_for(report["verdict"], command, before))
    script.chmod(0o755)

    ours, theirs = scratch / "ours.ll", scratch / "theirs.ll"
    our_time = timed([irwhy, "reduce", *flags, "-o", str(ours)], scratch)
    cores = len(os.sched_getaffinity(0))
    peer = [tool("llvm-reduce"), f"-j={cores}", f"--test={script}", str(before), f"-o={theirs}"]
    their_time = timed(peer, scratch)
    print(
        f"  seed {seed} {fault:14} {instructions(Path(program)):5} instructions:"
        f" {instructions(ours):2} in {our_time:5.2f} s, against"
        f" {instructions(theirs):2} in {their_time:6.1f} s {their_time / our_time:6.1f}x",
        flush=True,
    )
    return their_time / our_time, instructions(ours) <= instructions(theirs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--plugin", default="build/tests/libPlantedFaults.so")
    arguments = parser.parse_args()
    irwhy, plugin = os.path.abspath(arguments.irwhy), os.path.abspath(arguments.plugin)
    print("`irwhy reduce` against `llvm-reduce`")
    with tempfile.TemporaryDirectory() as scratch:
        results = [compare(irwhy, plugin, *case, Path(scratch)) for case in CASES]
    mean = statistics.geometric_mean(ratio for ratio, _ in results)
    larger = sum(not is_no_larger for _, is_no_larger in results)
    print(f"  geometric mean {mean:.1f}x (bar: {MIN_RATIO}x), and larger in {larger} (bar: 0)")
    return 0 if mean >= MIN_RATIO and not larger else 1


if __name__ == "__main__":
    sys.exit(main())
