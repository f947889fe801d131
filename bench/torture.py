"""Runs GCC's gcc.c-torture/execute, from Debian's gcc-12-source, through irwhy.

Usage: python3 bench/torture.py [--irwhy PATH] [--verbose] [NAME ...]

A program counts if clang compiles it and it passes natively at -O0. Each that does not
run to success and is not `ok` under -O2 is listed by cause. The exit status is 1 if too
few get a verdict, or if a pass is blamed for anything but a known bug.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

TARBALLS = Path("/usr/src/gcc-12")
BAR = 0.96
ACCUSING = {"miscompile", "crash", "hang", "invalid-ir"}
# tailcallelim marks a call `tail` although it reads the caller's variable arguments.
REAL_BUGS = {"va-arg-21"}
# Most of the programs are older than C99.
BASE_FLAGS = ["-std=gnu17", "-w", "-Wno-everything"]
MEANINGFUL_FLAGS = r"-f(?:wrapv|no-strict-aliasing|no-strict-overflow|gnu89-inline|no-builtin\S*)"


class Result(NamedTuple):
    name: str
    group: str
    cause: str = ""
    detail: str = ""


def execute(command: list[str], folder: str, seconds: int) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 1, b"", b"")


def flags_for(source: Path) -> list[str]:
    directives = re.findall(r"dg-(?:additional-)?options.*", source.read_text("latin-1"))
    return BASE_FLAGS + re.findall(MEANINGFUL_FLAGS, " ".join(directives))


def ask(irwhy: str, command: str, source: Path, folder: str) -> dict[str, Any]:
    flags = [f"--cflag={flag}" for flag in flags_for(source)]
    done = execute([irwhy, command, "--format=json", *flags, str(source)], folder, 300)
    report: dict[str, Any] = json.loads(done.stdout or '{"verdict": "no answer"}')
    return report


def explained(name: str, group: str, report: dict[str, Any]) -> Result:
    finding = (report.get("findings") or [report.get("error", {})])[0]
    line = finding.get("location", {}).get("line", "?")
    otherwise = report.get("reason", f"{report.get('verdict')}, status {report.get('status')}")
    cause = finding.get("code", otherwise)
    if cause == "unsupported":
        cause = finding["message"].removeprefix("the interpreter does not support ")
    return Result(name, group, cause, f"line {line}: {finding.get('message', '')}")


def judge(irwhy: str, source: Path) -> Result | None:
    clang = shutil.which("clang-22") or "clang"
    with tempfile.TemporaryDirectory() as folder:
        native = [clang, "-O0", *flags_for(source), str(source), "-lm", "-o", "native"]
        if execute(native, folder, 60).returncode or execute(["./native"], folder, 10).returncode:
            return None
        ran = ask(irwhy, "run", source, folder)
        if ran.get("verdict") == "input-bug":
            return explained(source.stem, "undefined behaviour", ran)
        optimized = ask(irwhy, "explain", source, folder)
    if optimized.get("verdict") in ACCUSING:
        group = "real LLVM bug" if source.stem in REAL_BUGS else "blamed on a pass"
        return explained(source.stem, group, optimized)
    if ran.get("status") != 0:
        return explained(source.stem, "not run to success", ran)
    if optimized.get("verdict") != "ok":
        return explained(source.stem, "-O2 not ok", optimized)
    return Result(source.stem, "ok")


def unpack(scratch: str) -> list[Path]:
    tarball = next(TARBALLS.glob("gcc-12*.tar.xz"), None)
    if tarball is None:
        sys.exit("install Debian's gcc-12-source first")
    folders = ["*/gcc.c-torture/execute/*", "*/testsuite/gcc.dg/*.h"]
    subprocess.run(["tar", "-xJf", tarball, "-C", scratch, "--wildcards", *folders], check=True)
    return sorted(Path(scratch).glob("*/gcc/testsuite/gcc.c-torture/execute/*.c"))


def summarize(results: list[Result], verbose: bool) -> bool:
    groups: dict[str, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        groups[result.group][result.cause].append(result)
    counts = {group: sum(map(len, causes.values())) for group, causes in groups.items()}
    for group, causes in sorted(groups.items()):
        print(f"{group}: {counts[group]}")
        for cause, members in sorted(causes.items()) if group != "ok" else []:
            names = "" if verbose else " ".join(member.name for member in members)
            print(f"  {cause} ({len(members)}): {names}")
            for member in members if verbose else []:
                print(f"    {member.name}, {member.detail}")
    share = 1 - counts.get("not run to success", 0) / len(results)
    print(f"{share:.1%} of {len(results)} run to success or get a finding (bar: {BAR:.0%})")
    return share >= BAR and "blamed on a pass" not in groups


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--verbose", action="store_true", help="show each finding")
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()
    irwhy = os.path.abspath(arguments.irwhy)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        sources = [s for s in unpack(scratch) if not arguments.names or s.stem in arguments.names]
        results = [result for result in pool.map(lambda s: judge(irwhy, s), sources) if result]
    return 0 if results and summarize(results, arguments.verbose) else 1


if __name__ == "__main__":
    sys.exit(main())
