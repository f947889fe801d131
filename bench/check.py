"""Runs `irwhy check` on real code, in which it should find next to nothing, and times it.

Usage: python3 bench/check.py [--irwhy PATH]

It needs what bench/functions.py needs, and exits 1 if a bar is missed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from functions import COMPILE

from bench import time_median, tool

MAX_RATIO = 3.0
INSTRUCTIONS_PER_WARNING = 20_000
# Ten times the input may take this many times as long, which allows for the caches.
MAX_GROWTH = 14.0


def compile_at(name: str, level: int, scratch: Path) -> Path:
    """What the compiler gives at this level, with its own passes run."""
    left_out = ("-Xclang", "-disable-llvm-passes", "-Cno-prepopulate-passes")
    command = [
        re.sub(r"^(-O|-Copt-level=)2$", rf"\g<1>{level}", str(word))
        for word in COMPILE[name]
        if word not in left_out
    ]
    module = scratch / f"{name}.O{level}.ll"
    subprocess.run([*command, "-o", module], check=True)
    return module


def measure(irwhy: str, module: Path) -> tuple[float, bool]:
    """Returns the seconds, and whether the bars are met."""
    theirs = time_median([tool("opt"), "-passes=verify", "-disable-output", str(module)])
    ours = time_median([irwhy, "check", "--format=json", str(module)])
    warnings = len(json.loads(ours.output)["findings"])
    size = len(re.findall(r"^  [%a-z]", module.read_text(), re.MULTILINE))
    ratio = ours.seconds / theirs.seconds
    print(
        f"  {module.stem:18} {size:9,} instructions, {warnings} warnings,"
        f" {ours.seconds:5.2f} s {theirs.seconds:5.2f} s {ratio:4.1f}x",
        flush=True,
    )
    return ours.seconds, ratio <= MAX_RATIO and warnings * INSTRUCTIONS_PER_WARNING <= size


def repeat(module: Path, times: int) -> Path:
    """Copies of the module linked together, each with its own names."""
    text = module.read_text()
    defined = re.findall(r"^(?:define [^@]*)?@([\w.]+)(?! = external)[ (]", text, re.MULTILINE)
    names, pieces = set(defined), re.split(r"(?<=@)([\w.]+)", text)
    parts = [module.with_suffix(f".part{index}.ll") for index in range(times)]
    for index, part in enumerate(parts):
        part.write_text("".join(f"{each}.{index}" if each in names else each for each in pieces))
    linked = module.with_suffix(f".x{times}.ll")
    subprocess.run([tool("llvm-link"), "-S", *parts, "-o", linked], check=True)
    return linked


def one_function(statements: int, scratch: Path) -> Path:
    """Unoptimized IR of a loop whose body has many variables, branches and loops."""
    body = "".join(
        f"int v{n} = in[{n}]; if (v{n} > v{n // 2}) sum += v{n}; else use(&v{n // 3});"
        f" for (int i = 0; i < v{n}; ++i) sum ^= i;\n"
        for n in range(statements)
    )
    source = f"void use(int *); int f(int *in) {{ int sum = 0; while (*in++) {{ {body} }}"
    module = scratch / f"function{statements}.ll"
    command = [tool("clang"), "-w", "-S", "-emit-llvm", "-xc", "-", "-o", str(module)]
    subprocess.run(command, input=source + " return sum; }", text=True, check=True)
    return module


def grows_linearly(irwhy: str, small: Path, large: Path) -> bool:
    (before, first), (after, second) = measure(irwhy, small), measure(irwhy, large)
    print(f"  ten times the input takes {after / before:.1f} times as long (bar: {MAX_GROWTH})")
    return first and second and after / before <= MAX_GROWTH


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    irwhy = os.path.abspath(parser.parse_args().irwhy)
    print(f"`irwhy check` against `opt -passes=verify` (bar: {MAX_RATIO}x). An error ends it.")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        modules = [compile_at(name, level, scratch) for name in COMPILE for level in (0, 2)]
        met = [measure(irwhy, module)[1] for module in modules]
        met.append(grows_linearly(irwhy, modules[2], repeat(modules[2], 10)))
        met.append(grows_linearly(irwhy, one_function(320, scratch), one_function(3200, scratch)))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
