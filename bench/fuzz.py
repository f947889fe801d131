"""Measures `irwhy fuzz`: its speed, and how soon it finds bugs that are known to be there.

Usage: python3 bench/fuzz.py [--irwhy PATH] [--seed N] speed | blind [NUMBER...] | old OPT
       python3 bench/fuzz.py [--irwhy PATH] [--seed N] hunt FOLDER SECONDS [SEEDS]

speed  Functions checked a second, beside a loop of opt and `irwhy compare`, on one core each.
blind  The 20 faulty passes of bench/blind, from no files, with a minute for each.
old    The instcombine of OPT, which is LLVM 14's, from no files, with four minutes.
hunt   Each pass of -O2 and each code generator, for SECONDS or a few times that, from no files or
       from the folder SEEDS. The bugs and the reports go to FOLDER.

It exits 1 if the bar is missed.
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from bench import tool

BLIND = Path(__file__).parent / "blind"
MIN_RATIO = 20
MIN_FOUND = 18

# What a loop by hand would try: one small function a time, which instcombine changes.
FUNCTION = """define i8 @f(i8 %x, i8 %y) {{
  %a = {0} i8 %x, {2}
  %b = {0} i8 %a, {3}
  %c = {1} i8 %b, %y
  ret i8 %c
}}
"""
# The passes of -O2 that change small functions. The larger ones get more time.
PASSES = {
    "instcombine": 6, "instsimplify": 2, "simplifycfg": 2, "gvn": 2, "vector-combine": 2,
    "slp-vectorizer": 2, "loop-vectorize": 3, "indvars": 2, "correlated-propagation": 2,
    "default<O2>": 3,
} | dict.fromkeys(
    """adce aggressive-instcombine bdce constraint-elimination deadargelim div-rem-pairs dse
    early-cse<memssa> float2int function-attrs globalopt infer-alignment inline ipsccp
    jump-threading licm loop-deletion loop-idiom loop-instsimplify loop-load-elim loop-rotate
    loop-simplifycfg loop-unroll mem2reg memcpyopt mldst-motion reassociate sccp
    simple-loop-unswitch<nontrivial> sroa tailcallelim""".split(),
    1,
)  # fmt: skip
X86, AARCH64 = "-mtriple=x86_64-linux-gnu", "-mtriple=aarch64-linux-gnu"
RISCV = "-mtriple=riscv64-linux-gnu -target-abi=lp64d -mattr=+m,+a,+f,+d,+c"
CODE_GENERATORS = {
    "x86": f"{X86} -O2",
    "x86-avx2": f"{X86} -O2 -mcpu=x86-64-v3",
    "x86-O0": f"{X86} -O0",
    "aarch64": f"{AARCH64} -O2",
    "aarch64-O0": f"{AARCH64} -O0",
    "riscv": f"{RISCV} -O2",
    "riscv-vector": f"{RISCV},+v,+zba,+zbb,+zbs -O2",
}
OPERATIONS = ["add", "mul", "and", "or", "xor"]


def fuzz(irwhy: str, words: list[str], folder: Path, until_found: bool) -> dict[str, Any]:
    """A file PASS.VERDICT.ll appears as soon as a bug is confirmed."""
    command = [irwhy, "fuzz", "--format=json", f"--save-dir={folder}", *words]
    with tempfile.TemporaryFile() as report:
        fuzzer = subprocess.Popen(command, stdout=report)
        while fuzzer.poll() is None and not (until_found and any(folder.glob("*.*.ll"))):
            time.sleep(0.1)
        fuzzer.send_signal(signal.SIGINT)
        fuzzer.wait()
        report.seek(0)
        result: dict[str, Any] = json.load(report)
        return result


def speed(arguments: argparse.Namespace, scratch: Path) -> bool:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    before, after = scratch / "before.ll", scratch / "after.ll"
    start, count = time.perf_counter(), 0
    for first in OPERATIONS:
        for second in OPERATIONS:
            for constant in (3, 12, 100):
                before.write_text(FUNCTION.format(first, second, constant, constant + 2))
                opt = [tool("opt"), "-passes=instcombine", "-S", str(before), "-o", str(after)]
                subprocess.run(opt, check=True)
                compare = [arguments.irwhy, "compare", str(before), str(after)]
                subprocess.run(compare, check=True, stdout=subprocess.DEVNULL)
                count += 1
    by_hand = count / (time.perf_counter() - start)
    words = ["-passes=instcombine", "--max-time=20", f"--seed={arguments.seed}"]
    counts = fuzz(arguments.irwhy, words, scratch / "out", until_found=False)["fuzz"]
    rate = counts["checked"] / counts["seconds"]
    defined = counts["checked"] / (counts["checked"] + counts["not_run"])
    print(f"opt and compare: {by_hand:.1f} functions a second")
    print(f"fuzz: {rate:.0f} a second, {rate / by_hand:.0f} times that (bar: {MIN_RATIO})")
    print(f"{defined:.0%} of the functions were well defined on some input")
    return bool(rate >= MIN_RATIO * by_hand)


def find(arguments: argparse.Namespace, words: list[str], name: str, scratch: Path) -> bool:
    words = [*words, f"-passes={name}", f"--seed={arguments.seed}"]
    report = fuzz(arguments.irwhy, words, scratch / name, until_found=True)
    is_found = report["verdict"] in ("miscompile", "crash", "hang", "invalid-ir")
    message = report["findings"][0]["message"] if is_found else "not found"
    print(f"{name:12}{report['fuzz']['seconds']:6.1f} s  {message}", flush=True)
    return is_found and report["culprit"]["pass"] == name


def blind(arguments: argparse.Namespace, scratch: Path) -> bool:
    plugin = scratch / "blind.so"
    flags = subprocess.check_output([tool("llvm-config"), "--cppflags"], text=True).split()
    build = [tool("clang++"), "-std=c++20", "-shared", "-fPIC", "-fno-rtti", *flags]
    subprocess.run([*build, *map(str, BLIND.glob("*.cpp")), "-o", str(plugin)], check=True)
    numbers = [int(each) for each in arguments.words] or range(1, 21)
    words = [f"-load-pass-plugin={plugin}", "--max-time=60"]
    found = sum(find(arguments, words, f"blind-{number:02}", scratch) for number in numbers)
    print(f"{found} of {len(numbers)} were found (bar: {MIN_FOUND} of 20)")
    return found >= MIN_FOUND


def old(arguments: argparse.Namespace, scratch: Path) -> bool:
    words = [f"--opt={arguments.words[0]}", "--max-time=240"]
    return find(arguments, words, "instcombine", scratch)


def hunt(arguments: argparse.Namespace, _: Path) -> bool:
    folder, seconds, *seeds = arguments.words
    targets = [(name, [f"-passes={name}"], share) for name, share in PASSES.items()]
    for name, flags in CODE_GENERATORS.items():
        targets.append((name, [f"--llc={tool('llc')}", *flags.split()], 3))
    random.Random(arguments.seed).shuffle(targets)
    for name, words, share in targets:
        saved = Path(folder) / f"{name.split('<')[0]}.{arguments.seed}"
        saved.mkdir(parents=True, exist_ok=True)
        words += [*seeds, f"--seed={arguments.seed}", f"--max-time={share * float(seconds)}"]
        before = sum(os.times()[2:4])
        report = fuzz(arguments.irwhy, words, saved, until_found=False)
        (saved / "report.json").write_text(json.dumps(report, indent=1))
        bugs = len(report["findings"]) if "culprit" in report else 0
        print(
            f"{saved.name:32}{sum(os.times()[2:4]) - before:5.0f} s of CPU {bugs:3} bugs",
            flush=True,
        )
    return True


def main() -> int:
    measures = {"speed": speed, "blind": blind, "old": old, "hunt": hunt}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--irwhy", default="build/bin/irwhy", type=lambda path: Path(path).absolute()
    )
    parser.add_argument("--seed", default=0, type=int)
    parser.add_argument("what", choices=measures)
    parser.add_argument("words", nargs="*")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return int(not measures[arguments.what](arguments, Path(scratch)))


if __name__ == "__main__":
    sys.exit(main())
