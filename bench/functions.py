"""Checks real code function by function, under -O2 and -O3. No pass may be accused.

Usage: python3 bench/functions.py [--irwhy PATH] [--keep FOLDER] [--each] [NAME...]
       python3 bench/functions.py --answers [--sqlite PATH/sqlite3.c]

With --answers it counts the changed functions that get an answer from a plain `explain -O2`: in
Duktape as a library and as a program, and in SQLite. The bar is 85% for each.

It needs rustc, and Debian's libstb-dev, duktape-dev, nlohmann-json3-dev and
librust-semver-dev.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent / "real"
CLANG = [shutil.which("clang-22") or "clang", "-w", "-O2", "-S", "-emit-llvm"]
CLANG += ["-Xclang", "-disable-llvm-passes"]
RUSTC = ["rustc", "--edition=2018", "--crate-type=lib", "--cap-lints=allow", "--emit=llvm-ir"]
RUSTC += ["-Copt-level=2", "-Cno-prepopulate-passes", "-Ccodegen-units=1", '--cfg=feature="std"']
DUKTAPE = Path("/usr/share/duktape")
ANSWERED = 0.85
LEVELS = ["-O2", "-O3"]
COMPILE: dict[str, list[str | Path]] = {
    "stb_image": [*CLANG, HERE / "decode_png.c"],
    "duktape": [*CLANG, DUKTAPE / "duktape.c"],
    "json": [*CLANG, HERE / "edit_json.cpp"],
    "semver": [*RUSTC, *Path("/usr/share/cargo/registry").glob("semver-1*/src/lib.rs")],
}


def check(irwhy: str, module: Path, level: str, each: bool) -> bool:
    start = time.perf_counter()
    command = [irwhy, "explain", module.name, level, "--function=*", "--format=json"]
    command.append("--no-codegen")
    command += ["--each"] * each
    done = subprocess.run(command, cwd=module.parent, stdout=subprocess.PIPE)
    seconds = time.perf_counter() - start
    report = json.loads(done.stdout)
    if report.get("verdict") not in ("ok", "inconclusive"):
        print(f"{module.stem} {level}: {done.stdout.decode()}")
        return False
    kind = "executions" if each else "functions"
    changed = len(report[kind])
    checked = sum(one["verdict"] == "ok" for one in report[kind])
    proved = sum(one.get("evidence") == "proved" for one in report[kind])
    print(
        f"{module.stem} {level}: {checked:,} of {changed:,} {kind} checked "
        f"({checked / changed:.0%}), {proved:,} proved, in {seconds:.0f} s",
        flush=True,
    )
    return True


def count_blocks(module: Path) -> dict[str, int]:
    """Of each function. Clang gives the entry block no label."""
    bodies = re.findall(r"^define [^@]*@([\w.]+)(.*?)^}", module.read_text(), re.M | re.S)
    return {name: 1 + len(re.findall(r"^\d+:", body, re.M)) for name, body in bodies}


def count_answers(title: str, command: list[str | Path], module: Path) -> bool:
    """Also says how far the answers go. `module` has the IR of the functions."""
    done = subprocess.run(command, cwd=module.parent, stdout=subprocess.PIPE)
    report = json.loads(done.stdout)
    changed = report.get("functions", [])
    if report.get("verdict") not in ("ok", "inconclusive", "input-bug") or not changed:
        print(f"{title}: {done.stdout.decode()}")
        return False
    answered = [each for each in changed if each["verdict"] == "ok"]
    blocks = count_blocks(module)
    reached = [
        1 - len(each["unreached"]) / blocks[each["name"]]
        for each in answered
        if each["tested_by"] != "program" and each["name"] in blocks
    ]
    share = len(answered) / len(changed)
    print(
        f"{title}: changed functions that get an answer: {len(answered):,} of {len(changed):,} "
        f"({share:.1%}); the bar is {ANSWERED:.0%}\n"
        f"  in the {len(reached):,} that got generated inputs, those reach "
        f"{sum(reached) / len(reached):.0%} of the blocks on average, "
        f"and less than half in {sum(each < 0.5 for each in reached):,}",
        flush=True,
    )
    return share >= ANSWERED


def check_answers(irwhy: str, sqlite: Path | None, folder: Path) -> list[bool]:
    explain: list[str | Path] = [irwhy, "explain", "-O2", "--format=json"]
    met = []
    for source in [DUKTAPE / "duktape.c", *([sqlite] if sqlite else [])]:
        module = folder / f"{source.stem}.ll"
        subprocess.run([*CLANG, source, "-o", module], check=True)
        met.append(count_answers(source.name, [*explain, module.name], module))
    script = HERE / "script.js"
    program = [*explain, HERE / "duktape_main.c", DUKTAPE / "duktape.c", f"-I{DUKTAPE}"]
    program += [f"--file={script}", "--", script]
    return [*met, count_answers("Duktape as a program", program, folder / "duktape.ll")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--keep", help="a folder in which to leave the IR")
    parser.add_argument("--each", action="store_true", help="check every pass execution")
    parser.add_argument("--answers", action="store_true", help="count the functions with an answer")
    parser.add_argument("--sqlite", type=Path, help="SQLite's amalgamation, for --answers")
    parser.add_argument("names", nargs="*", default=list(COMPILE))
    options = parser.parse_args()
    irwhy = os.path.abspath(options.irwhy)
    met = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(options.keep or temporary)
        if options.answers:
            return 0 if all(check_answers(irwhy, options.sqlite, folder)) else 1
        for name in options.names:
            module = folder / f"{name}.ll"
            subprocess.run([*COMPILE[name], "-o", module], check=True)
            met += [check(irwhy, module, level, options.each) for level in LEVELS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
