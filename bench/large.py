"""Measures `explain -O2` on large modules against `opt -O2`, side by side in one run.

Usage: python3 bench/large.py [--irwhy PATH] [--plugin PATH] SQLITE3.C

SQLITE3.C is SQLite's amalgamation. Duktape is measured too, if Debian's duktape-dev is installed.
Neither has a `main`, so each changed function is compared. With the tests' plugin, it also times
the search for a faulty pass. It exits 1 if a bar is missed, or a verdict is wrong.
"""

import argparse
import json
import os
import select
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from bench import tool

DUKTAPE = Path("/usr/share/duktape/duktape.c")
CORES = 2
MAX_RATIO = 3.0
MAX_MEGABYTES = 600
MAX_WITH_CODEGEN = 1.5
# A look at the memory takes some milliseconds from the cores that are being measured.
SECONDS_BETWEEN_LOOKS = 0.5


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    # The peak of all its processes together, with each shared page counted once.
    megabytes: int
    largest_megabytes: int
    output: bytes


def kilobytes_of_tree(process: int) -> int:
    """The proportional set size of a process and its descendants."""
    try:
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        lines = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return own + sum(kilobytes_of_tree(int(child)) for child in children)


def measure(command: list[str], folder: str) -> Cost:
    with tempfile.TemporaryFile() as output:
        start, peak = time.perf_counter(), 0
        child = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=output)
        ended = os.pidfd_open(child.pid)
        while not select.select([ended], [], [], SECONDS_BETWEEN_LOOKS)[0]:
            peak = max(peak, kilobytes_of_tree(child.pid))
        seconds = time.perf_counter() - start
        os.close(ended)
        _, status, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(status) not in (0, 1, 3) or peak == 0:
            sys.exit(f"no answer from: {' '.join(command)}")
        output.seek(0)
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Cost(seconds, cpu_seconds, peak // 1024, usage.ru_maxrss // 1024, output.read())


def show(name: str, cost: Cost, peer: Cost) -> None:
    print(
        f"  {name:17} {cost.seconds:6.1f} s {cost.seconds / peer.seconds:5.1f}x,"
        f" {cost.cpu_seconds:6.1f} s of CPU, {cost.megabytes:4} MB,"
        f" the largest process {cost.largest_megabytes:4} MB",
        flush=True,
    )


def bench_module(irwhy: str, plugin: Path | None, source: Path, folder: str) -> bool:
    print(source.name, flush=True)
    flags = "-w -O1 -Xclang -disable-llvm-passes -c -emit-llvm -o module.bc".split()
    subprocess.run([tool("clang"), *flags, source.absolute()], cwd=folder, check=True)
    theirs = measure([tool("opt"), "-O2", "module.bc", "-o", os.devnull], folder)
    show("opt -O2", theirs, theirs)

    explain = [irwhy, "explain", "module.bc", "-O2", "--format=json"]
    whole = measure(explain, folder)
    show("explain -O2", whole, theirs)
    ours = measure([*explain, "--no-codegen"], folder)
    show("--no-codegen", ours, theirs)
    print(f"    {json.loads(whole.output).get('codegen')}")
    report = json.loads(ours.output)
    answered = sum(each["verdict"] == "ok" for each in report["functions"])
    print(f"    {report['verdict']}: {answered} of {len(report['functions'])} functions are ok")
    is_right = report["verdict"] in ("ok", "inconclusive")

    if plugin:
        planted = [f"-load-pass-plugin={plugin.absolute()}", "-plant=wrong-fold"]
        blaming = measure([*explain, *planted], folder)
        show("with a wrong pass", blaming, theirs)
        is_right &= json.loads(blaming.output)["culprit"]["pass"] == "planted-wrong-fold"
    is_fast = ours.seconds <= MAX_RATIO * theirs.seconds
    is_fast &= whole.seconds <= MAX_WITH_CODEGEN * ours.seconds
    return is_right and is_fast and ours.megabytes <= MAX_MEGABYTES


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--plugin", type=Path, help="build/tests/libPlantedFaults.so")
    parser.add_argument("sqlite", type=Path)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    irwhy = os.path.abspath(arguments.irwhy)
    sources = [arguments.sqlite, *([DUKTAPE] if DUKTAPE.exists() else [])]
    with tempfile.TemporaryDirectory() as folder:
        met = [bench_module(irwhy, arguments.plugin, source, folder) for source in sources]
    print(f"bars with --no-codegen: {MAX_RATIO}x on {CORES} cores, and {MAX_MEGABYTES} MB")
    print(f"bar without it: {MAX_WITH_CODEGEN} times that time")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
