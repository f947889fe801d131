"""Checks real code function by function, under -O2 and -O3. No pass may be accused.

Usage: python3 bench/functions.py [--irwhy PATH] [--keep FOLDER] [--each] [NAME...]

It needs rustc, and Debian's libstb-dev, duktape-dev, nlohmann-json3-dev and
librust-semver-dev.
"""

import argparse
import json
import os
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
LEVELS = ["-O2", "-O3"]
COMPILE: dict[str, list[str | Path]] = {
    "stb_image": [*CLANG, HERE / "decode_png.c"],
    "duktape": [*CLANG, "/usr/share/duktape/duktape.c"],
    "json": [*CLANG, HERE / "edit_json.cpp"],
    "semver": [*RUSTC, *Path("/usr/share/cargo/registry").glob("semver-1*/src/lib.rs")],
}


def check(irwhy: str, module: Path, level: str, each: bool) -> bool:
    start = time.perf_counter()
    command = [irwhy, "explain", module.name, level, "--function=*", "--format=json"]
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--keep", help="a folder in which to leave the IR")
    parser.add_argument("--each", action="store_true", help="check every pass execution")
    parser.add_argument("names", nargs="*", default=list(COMPILE))
    options = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as folder:
        for name in options.names:
            module = Path(options.keep or folder) / f"{name}.ll"
            subprocess.run([*COMPILE[name], "-o", module], check=True)
            irwhy = os.path.abspath(options.irwhy)
            met += [check(irwhy, module, level, options.each) for level in LEVELS]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
