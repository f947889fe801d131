"""Times how soon `irwhy explain -O2` shows a mistake on a terminal, against `irwhy run`.

Usage: python3 bench/first_finding.py [--irwhy PATH] [--repeats N] [--timeout SECONDS] [NAME...]

The programs are the C++ ones of programs.py that have a true mistake. Each is compiled to bitcode
first, since clang's time would count for both commands and flatter the ratio. Both run on a
pseudo-terminal, in turn, until they have shown a whole finding, and are then stopped. It exits 1 if
that takes `explain` more than twice as long as `run`, or if the findings differ.
"""

import argparse
import contextlib
import os
import pty
import re
import select
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from programs import CLANG, PROJECTS, Program, shell, words

BAR = 2.0
LARGE = ["toml-to-json", "schemavalidator"]
# From its first line to the empty line after it.
FINDING = re.compile(rb"error\[.*?\n\r\n", re.S)


def first_finding(command: list[str], stdin: Path, limit: float) -> tuple[float, str]:
    """The seconds until the terminal has shown a finding, and its text."""
    terminal, its_end = pty.openpty()
    start = time.monotonic()
    with open(stdin) as given:
        irwhy = subprocess.Popen(
            command,
            env=os.environ | {"TERM": "xterm", "NO_COLOR": "1"},
            stdin=given,
            stdout=its_end,
            stderr=its_end,
        )
    os.close(its_end)
    shown = b""
    try:
        while not (found := FINDING.search(shown)):
            left = start + limit - time.monotonic()
            if left <= 0 or not select.select([terminal], [], [], left)[0]:
                return limit, f"nothing in {limit:g} s"
            shown += os.read(terminal, 65536)
        return time.monotonic() - start, found[0].decode()
    except OSError:
        sys.exit(f"{' '.join(command)} ended with no finding:\n{shown.decode()[-2000:]}")
    finally:
        irwhy.send_signal(signal.SIGTERM)
        os.close(terminal)
        irwhy.wait()


def measure(program: Program, folder: Path, options: argparse.Namespace) -> bool:
    unoptimized = "-O2 -g -w -Xclang -disable-llvm-passes -emit-llvm -c"
    shell(f"{CLANG} {unoptimized} {program.sources} -o prog.bc", folder)
    arguments = words(program.arguments, folder)
    (stdin,) = words(program.stdin, folder)
    rest = ["prog.bc", *(f"--file={each}" for each in arguments if Path(each).is_file()), "--"]
    times: dict[str, list[float]] = {"run": [], "explain -O2": []}
    findings = set()
    for _ in range(options.repeats):
        for command, taken in times.items():
            line = [options.irwhy, *command.split(), *rest, *arguments]
            seconds, finding = first_finding(line, Path(stdin), options.timeout)
            taken.append(seconds)
            findings.add(finding)
    run, explain = (statistics.median(each) for each in times.values())
    met = explain <= BAR * run and len(findings) == 1 and "error[" in min(findings)
    print(
        f"{'ok' if met else 'MISS':4} {program.name:18} run {run:.2f} s, explain {explain:.2f} s: "
        f"{explain / run:.2f} times; {' or '.join(each.partition(':')[0] for each in findings)}",
        flush=True,
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--repeats", type=int, default=3, help="the median of this many counts")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each run")
    parser.add_argument("names", nargs="*", default=LARGE, help=f"default: {' '.join(LARGE)}")
    options = parser.parse_args()
    options.irwhy = os.path.abspath(options.irwhy)
    faulty = {
        program.name: (project, program)
        for project in PROJECTS
        for program in project.programs
        if program.mistakes and program.sources.split()[0].endswith(".cpp")
    }
    if not set(options.names) <= set(faulty):
        parser.error(f"the programs are {' '.join(faulty)}")

    met = True
    for project, program in map(faulty.__getitem__, options.names):
        packages = project.packages.split()
        if subprocess.run(["dpkg", "--status", *packages], capture_output=True).returncode != 0:
            sys.exit(f"first: apt-get install --no-install-recommends {project.packages}")
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            shell(project.prepare, Path(folder))
            met &= measure(program, Path(folder), options)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
