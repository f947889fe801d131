"""Puts random modules and programs through `irwhy explain -O2`, and counts the verdicts.

Usage: python3 bench/generated.py [--irwhy PATH] [--stress N] [--csmith N] [--keep DIR]

It exits 1 if irwhy crashes or hangs. An accusation is listed, for a person to judge.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import csmith_ir, tool

FIRST_SEED = 100_001
MAX_SECONDS = 300
# Many of Csmith's programs never end.
MAX_STEPS = "--max-steps=100M"
FAILURES = {"irwhy crashed", "irwhy hung"}


def stress_ir(seed: int, scratch: Path) -> str:
    ir = str(scratch / f"stress{seed}.ll")
    subprocess.run([tool("llvm-stress"), f"-seed={seed}", "-o", ir], check=True)
    return ir


def explain(irwhy: str, ir: str, scratch: Path) -> str:
    command = [irwhy, ir, "-O2", MAX_STEPS, "--format=json", f"--save-dir={scratch}"]
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=MAX_SECONDS
        )
    except subprocess.TimeoutExpired:
        return "irwhy hung"
    if done.returncode not in (0, 1, 3):
        return "irwhy crashed"
    report = json.loads(done.stdout)
    if report["verdict"] == "ok":
        return "ok"
    return f"{report['verdict']} ({report.get('reason') or report['findings'][0]['code']})"


def survey(irwhy: str, make: Callable[[int, Path], str], count: int, scratch: Path) -> bool:
    def attempt(seed: int) -> tuple[str, float, str]:
        ir = make(seed, scratch)
        start = time.perf_counter()
        outcome = explain(irwhy, ir, scratch)
        if not outcome.startswith(("ok", "inconclusive", "input-bug")):
            print(f"  {ir}: {outcome}", flush=True)
        return outcome, time.perf_counter() - start, Path(ir).name

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(attempt, range(FIRST_SEED, FIRST_SEED + count)))
    outcomes = Counter(outcome for outcome, _, _ in results)
    for outcome, times in outcomes.most_common():
        print(f"  {times:5} {outcome}")
    for outcome, seconds, name in sorted(results, key=lambda each: each[1])[-3:]:
        print(f"  among the slowest: {name}, {outcome}, in {seconds:.1f} s", flush=True)
    return FAILURES.isdisjoint(outcomes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--stress", type=int, default=1000)
    parser.add_argument("--csmith", type=int, default=300)
    parser.add_argument("--keep", type=Path, help="a folder in which the inputs stay")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.keep or Path(temporary)).absolute()
        scratch.mkdir(exist_ok=True)
        print("llvm-stress")
        survived = survey(arguments.irwhy, stress_ir, arguments.stress, scratch)
        print("Csmith")
        survived &= survey(arguments.irwhy, csmith_ir, arguments.csmith, scratch)
    return 0 if survived else 1


if __name__ == "__main__":
    sys.exit(main())
