"""Looks for wrong verdicts in real code. Each accusation is ours to explain.

Usage: python3 bench/hunt.py [--irwhy PATH] [--jobs N] [--reports FOLDER] functions CORPUS [GLOB]
       python3 bench/hunt.py [--irwhy PATH] [--jobs N] [--reports FOLDER] passes [GLOB]
       python3 bench/hunt.py [--irwhy PATH] [--jobs N] [--reports FOLDER] codegen CORPUS [GLOB]
       python3 bench/hunt.py [--irwhy PATH] [--jobs N] [--reports FOLDER] csmith COUNT [GLOB]

`functions` compares each function of the files that hunt_corpus.py wrote, under -O2 and -O3 in
turn. `passes` runs each pass that opt lists on a few programs, whole and function by function.
`codegen` optimizes each file of a corpus, and checks the machine code of each function that is
left. `csmith` does the same for whole programs, on each of the three targets.
An accusation fails the hunt, unless hunt_known.txt says which bug of LLVM it is. A report that is
already in the folder of `--reports` is not made again, so a hunt can be stopped and resumed.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
CLANG = [shutil.which("clang-22") or "clang", "-w", "-O2", "-c", "-emit-llvm"]
CLANG += ["-Xclang", "-disable-llvm-passes"]
OPT = shutil.which("opt-22") or "opt"
PROGRAMS = [HERE / "hunt/loops.c", HERE / "hunt/ledger.cpp"]
PROGRAMS += [HERE.parent / "tests/programs/features.c"]
SECONDS = 1800
ARCHITECTURES = ["x86_64", "aarch64", "riscv64"]
ANSWERS_WITHOUT_BLAME = {"ok", "inconclusive", "input-bug", "refused"}

Report = dict[str, Any]


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    words: tuple[str, ...]
    command: str = "explain"
    # A shell command that makes its input, in the folder of the reports.
    first: str = ""


def function_cases(corpus: Path) -> list[Case]:
    def case(file: Path) -> Case:
        draw = zlib.crc32(file.stem.encode())
        words: tuple[str, ...] = (str(file.resolve()), "-O2" if draw % 2 else "-O3", "--function=*")
        # A small file would otherwise get as much time as a large one.
        words += ("--inputs=300", f"--solver-effort={int(draw // 2 % 4 == 0)}")
        return Case(file.stem.split("-")[0], file.stem, words)

    return [case(file) for file in sorted(corpus.glob("*.bc"))]


def codegen_cases(corpus: Path) -> list[Case]:
    def case(file: Path) -> Case:
        words = (f"{file.stem}.bc", "-O2", "--function=*", "--inputs=24", "--jobs=1")
        first = shlex.join([OPT, "-O2", str(file.resolve()), "-o", words[0]])
        return Case(file.stem.split("-")[0], file.stem, words, "codegen", first)

    return [case(file) for file in sorted(corpus.glob("*.bc"))]


def csmith_cases(count: int) -> list[Case]:
    def case(seed: int, arch: str) -> Case:
        name = f"{arch}-{seed}"
        # Optimized IR has the harder types, but unoptimized IR has more left to compile.
        level = "-O2" if seed % 4 else "-O0 -Xclang -disable-O0-optnone"
        first = f"csmith --seed {seed} --no-packed-struct | {CLANG[0]} -w {level} -c -emit-llvm"
        first += f" --target={arch}-linux-gnu -I/usr/include/csmith -xc - -o {name}.bc"
        # Many of Csmith's programs never end.
        words = (f"{name}.bc", "-O2", "--max-steps=30M", "--inputs=1", "--jobs=1")
        return Case(arch, name, words, "codegen", first)

    return [case(seed, arch) for seed in range(1, count + 1) for arch in ARCHITECTURES]


def list_passes() -> dict[str, str]:
    """The pipeline for each pass that transforms IR, by the pass's name."""
    adaptors = {"Module": "module", "CGSCC": "cgscc", "Function": "function"}
    adaptors |= {"Loop": "loop", "LoopNest": "loop"}
    listing = subprocess.run([OPT, "-print-passes"], capture_output=True, text=True, check=True)
    pipelines: dict[str, str] = {}
    adaptor = None
    for line in listing.stdout.splitlines():
        if not line.startswith(" "):
            unit = re.fullmatch(r"(\w+) passes( with params)?:", line)
            adaptor = adaptors.get(unit[1]) if unit else None
            continue
        name = line.strip().split("<")[0]
        # These print, draw or crash on purpose.
        if not adaptor or re.match(r"print|dot-|view-|trigger-|.*-printer$|invalidate$", name):
            continue
        with_memory_ssa = "-mssa" if name in ("licm", "lnicm") else ""
        level = "<O2>" if "O2" in line else ""
        pipelines.setdefault(name, f"{adaptor}{with_memory_ssa}({name}{level})")
    return pipelines


def pass_cases(folder: Path) -> list[Case]:
    modules = []
    for source in PROGRAMS:
        raw, cleaned = folder / f"{source.stem}.raw.bc", folder / f"{source.stem}.bc"
        subprocess.run([*CLANG, source, "-o", raw], check=True)
        # Most passes find nothing to do while the variables are still in memory.
        cleanup = "-passes=function(sroa,early-cse,simplifycfg,loop(loop-rotate))"
        subprocess.run([OPT, cleanup, raw, "-o", cleaned], check=True)
        modules.append(cleaned)
    quickly = ("--inputs=100", "--solver-effort=0")
    return [
        Case("passes", f"{name}@{module.stem}{mode}", (str(module), f"-passes={pipeline}", *words))
        for name, pipeline in list_passes().items()
        for module in modules
        for mode, words in [("", quickly), ("-functions", (*quickly, "--function=*"))]
    ]


def explain(irwhy: str, case: Case, reports: Path) -> Report:
    saved = reports / f"{case.name}.json"
    if saved.exists():
        known: Report = json.loads(saved.read_text())
        return known
    subprocess.run(case.first, shell=True, cwd=reports, check=True)
    start = time.perf_counter()
    command = ["timeout", str(SECONDS), irwhy, case.command, *case.words, "--format=json"]
    done = subprocess.run(command, cwd=reports, stdin=subprocess.DEVNULL, capture_output=True)
    report: Report
    try:
        report = json.loads(done.stdout)
    except json.JSONDecodeError:
        said = done.stderr.decode(errors="replace")[-500:]
        report = {"verdict": f"no answer (exit {done.returncode})", "summary": said}
    report.setdefault("verdict", "refused")
    report["seconds"] = time.perf_counter() - start
    saved.write_text(json.dumps(report))
    return report


def known_bugs() -> list[str]:
    """Globs for the names of cases in which LLVM is at fault."""
    lines = (HERE / "hunt_known.txt").read_text().splitlines()
    return [line.split()[0] for line in lines if line and not line.startswith(("#", " "))]


def summarize(group: str, reports: list[Report]) -> None:
    verdicts = Counter(report["verdict"] for report in reports)
    seconds = sum(report["seconds"] for report in reports)
    print(f"{group}: {len(reports):,} runs in {seconds:.0f} s: {dict(verdicts.most_common())}")
    functions = [each for report in reports for each in report.get("functions", [])]
    if group != "passes" and functions:
        reasons = Counter(each["reason"] for each in functions if "reason" in each)
        answered = sum(each["verdict"] != "inconclusive" for each in functions)
        share = answered / len(functions)
        print(f"  {answered:,} of {len(functions):,} functions answered ({share:.1%})")
        print(f"  the rest: {dict(reasons.most_common())}")


def list_cases(options: argparse.Namespace, folder: Path) -> list[Case]:
    if options.kind == "passes":
        return pass_cases(folder)
    if options.kind == "csmith":
        return csmith_cases(options.count)
    return (codegen_cases if options.kind == "codegen" else function_cases)(options.corpus)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--reports", type=Path, help="a folder in which to keep the reports")
    kinds = parser.add_subparsers(dest="kind", required=True)
    for name in ("functions", "codegen"):
        kinds.add_parser(name).add_argument("corpus", type=Path)
    kinds.add_parser("csmith").add_argument("count", type=int)
    kinds.add_parser("passes")
    for each in kinds.choices.values():
        each.add_argument("glob", nargs="?", default="*", help="only the cases of this name")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = (options.reports or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        cases = [case for case in list_cases(options, folder) if fnmatch(case.name, options.glob)]
        irwhy = os.path.abspath(options.irwhy)
        by_group: dict[str, list[Report]] = {}
        unexplained = 0
        reports = pool.map(lambda case: explain(irwhy, case, folder), cases)
        for case, report in zip(cases, reports, strict=True):
            by_group.setdefault(case.group, []).append(report)
            if report["verdict"] in ANSWERS_WITHOUT_BLAME:
                continue
            is_known = any(fnmatch(case.name, glob) for glob in known_bugs())
            unexplained += not is_known
            message = report["findings"][0]["message"] if "findings" in report else ""
            label = "known" if is_known else "UNEXPLAINED"
            print(f"{label} {case.name}: {report['verdict']}: {message}", flush=True)

    for group, its_reports in by_group.items():
        summarize(group, its_reports)
    print(f"{unexplained} unexplained")
    return 1 if unexplained or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
