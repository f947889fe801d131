"""Measures irwhy against its peers, side by side in one run.

Usage: python3 bench/bench.py [--irwhy PATH] [PROGRAM.c ...]

With no programs, it times those in bench/programs. It exits 1 if a bar is missed.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MAX_MEGABYTES = 150
MAX_EXPLAIN_RATIO = 5.0
CSMITH_SEEDS = range(1, 9)


class Timing(NamedTuple):
    seconds: float
    megabytes: int
    output: bytes


def tool(name: str) -> str:
    return shutil.which(f"{name}-22") or name


def time_once(command: list[str]) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return Timing(time.perf_counter() - start, usage.ru_maxrss // 1024, output)


def time_median(command: list[str], runs: int = 5) -> Timing:
    return sorted(time_once(command) for _ in range(runs))[runs // 2]


def unoptimized_ir(source: Path, scratch: Path) -> str:
    ir = scratch / f"{source.stem}.ll"
    flags = "-w -O1 -ffp-contract=off -Xclang -disable-llvm-passes -S -emit-llvm".split()
    subprocess.run([tool("clang"), *flags, "-I/usr/include/csmith", source, "-o", ir], check=True)
    return str(ir)


def csmith_ir(seed: int, scratch: Path) -> str:
    source = scratch / f"csmith{seed}.c"
    csmith = ["csmith", "--seed", str(seed), "--no-packed-struct", "--output", str(source)]
    subprocess.run(csmith, cwd=scratch, check=True)
    return unoptimized_ir(source, scratch)


def bench_run(irwhy: str, sources: list[Path], scratch: Path) -> bool:
    # llubi checks what we check, and takes about twice as long as lli's interpreter.
    has_llubi = shutil.which("llubi") is not None
    peer, bar = (["llubi"], 15.0) if has_llubi else ([tool("lli"), "-force-interpreter"], 7.5)
    print(f"`irwhy run` against `{Path(peer[0]).name}`")
    ratios, peak = [], 0
    for source in sources:
        ir = unoptimized_ir(source, scratch)
        theirs, ours = time_once([*peer, ir]), time_median([irwhy, "run", ir])
        if ours.output != theirs.output:
            sys.exit(f"{source.name}: the outputs differ")
        ratios.append(theirs.seconds / ours.seconds)
        peak = max(peak, ours.megabytes)
        print(
            f"  {source.stem:12} {ours.seconds:6.3f} s {theirs.seconds:6.2f} s"
            f" {ratios[-1]:6.1f}x {ours.megabytes:4} MB"
        )
    mean = statistics.geometric_mean(ratios)
    print(f"  geometric mean {mean:.1f}x (bar: {bar}x), at most {peak} MB (bar: {MAX_MEGABYTES})")
    return mean >= bar and peak < MAX_MEGABYTES


def bench_explain(irwhy: str, scratch: Path) -> bool:
    print("`irwhy explain -O2 --no-codegen` against `opt -O2`, on Csmith programs")
    ratios = []
    for seed in CSMITH_SEEDS:
        ir = csmith_ir(seed, scratch)
        theirs = time_median([tool("opt"), "-O2", ir, "-o", os.devnull])
        ours = time_median([irwhy, "explain", ir, "-O2", "--no-codegen"])
        whole = time_median([irwhy, "explain", ir, "-O2"])
        ratios.append(ours.seconds / theirs.seconds)
        print(
            f"  seed {seed:<7} {ours.seconds:6.3f} s {theirs.seconds:6.3f} s {ratios[-1]:5.1f}x;"
            f" with the code generator, {whole.seconds / ours.seconds:.1f} times that"
        )
    print(f"  at most {max(ratios):.1f}x (bar: {MAX_EXPLAIN_RATIO}x)")
    return max(ratios) <= MAX_EXPLAIN_RATIO


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("programs", nargs="*", type=Path)
    arguments = parser.parse_args()
    sources = arguments.programs or sorted((Path(__file__).parent / "programs").glob("*.c"))
    with tempfile.TemporaryDirectory() as scratch:
        met = [
            bench_run(arguments.irwhy, sources, Path(scratch)),
            bench_explain(arguments.irwhy, Path(scratch)),
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
