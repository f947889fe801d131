"""Measures each command on an input of a usual size, and on one of ten times that.

Usage: python3 bench/growth.py [--irwhy PATH] [COMMAND ...]

It exits 1 if time or memory grows by more than the bar.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import tool
from triage import LAST, build_and_test

FUNCTIONS = 100
MAX_GROWTH = 15
UNIT = """
struct S{n} {{ char tag; long sum; unsigned items[8]; }};
static struct S{n} kept{n};
__attribute__((noinline)) unsigned f{n}(unsigned x) {{
  struct S{n} *s = &kept{n};
  for (int round = 0; round < 50; ++round)
    for (int i = 0; i < 8; ++i) {{
      s->items[i] += x * (i + {n}) ^ s->items[7 - i];
      if (s->items[i] & 1) s->sum += s->items[i]; else s->tag = i;
    }}
  return s->sum + kept{n}.items[3];
}}
"""
# Each is run in the folder that prepare() fills.
COMMANDS = {
    "run": "run prog.ll",
    "explain": "explain prog.ll -O2 --no-codegen",
    "explain --html": "explain prog.ll -O2 --no-codegen --html page.html",
    "check": "check prog.ll",
    "compare": "compare prog.ll optimized.ll",
    "reduce": "reduce wrong.ll -O2 -o small.ll",
    "trace": "trace prog.ll -O2 --function f0",
    "flatten": "flatten prog.ll",
    "fields": "fields debug.ll",
    "triage": "triage build.log --changed llvm/test/Other/tlast.ll",
    "check FOLDER": "check files --shard 1/1",
    "merge": "merge irwhy-out",
}


def compile_to(folder: Path, name: str, functions: int, start: str, *flags: str) -> None:
    calls = "".join(f"  x += f{n}(x);\n" for n in range(functions))
    source = "".join(UNIT.format(n=n) for n in range(functions))
    source += (
        f'int printf(const char *, ...);\nint main(void) {{\n  {start}\n{calls}printf("%u", x);}}'
    )
    unoptimized = "-w -O1 -Xclang -disable-llvm-passes -S -emit-llvm -x c -".split()
    command = [tool("clang"), *unoptimized, *flags, "-o", str(folder / name)]
    subprocess.run(command, input=source, text=True, check=True)


def prepare(folder: Path, functions: int) -> None:
    compile_to(folder, "prog.ll", functions, "unsigned x = 1;")
    compile_to(folder, "debug.ll", functions, "unsigned x = 1;", "-g")
    compile_to(folder, "wrong.ll", functions, "unsigned x;")
    compile_to(folder, "small.c.ll", 5, "unsigned x;")
    optimize = [
        tool("opt"),
        "-passes=sroa,early-cse,simplifycfg",
        "-S",
        "prog.ll",
        "-o=optimized.ll",
    ]
    subprocess.run(optimize, cwd=folder, check=True)
    # A line at a time, since a child's peak memory starts from this process's.
    with (folder / "build.log").open("w") as log:
        log.writelines(map(build_and_test, range(300 * functions)))
        log.write(LAST)
    (folder / "files").mkdir()
    for n in range(functions):
        (folder / "files" / f"{n}.ll").write_bytes((folder / "small.c.ll").read_bytes())


def measure(command: list[str], folder: Path) -> tuple[float, int]:
    """CPU seconds of all its processes, and the megabytes of the largest."""
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
        sys.exit(f"no answer from: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", type=Path, default=Path("build/bin/irwhy"))
    parser.add_argument("commands", nargs="*", default=list(COMMANDS))
    arguments = parser.parse_args()
    worst = 0.0
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        for folder, functions in ((usual, FUNCTIONS), (large, 10 * FUNCTIONS)):
            prepare(Path(folder), functions)
        for name in arguments.commands:
            command = [str(arguments.irwhy.absolute()), *COMMANDS[name].split()]
            (time, memory), (time10, memory10) = (measure(command, Path(f)) for f in (usual, large))
            worst = max(worst, time10 / time, memory10 / memory)
            print(
                f"{name:15} {time:6.2f} s {memory:4} MB {time10:7.2f} s {memory10:4} MB"
                f" {time10 / time:5.1f}x",
                flush=True,
            )
    print(f"at most {worst:.1f}x (bar: {MAX_GROWTH}x)")
    return 0 if worst <= MAX_GROWTH else 1


if __name__ == "__main__":
    sys.exit(main())
