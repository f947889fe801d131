"""Lists the `removed-check` warnings in real code, to be labelled by reading the source.

Usage: python3 bench/removed_checks.py [--irwhy PATH] [--jobs N] CORPUS [GLOB]

CORPUS is a folder that `hunt_corpus.py --debug-info` wrote. Functions get one input each and no
solver, which saves most of the time. So few of these warnings show an input.
"""

import argparse
import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path


@dataclass
class Result:
    warnings: list[str]
    pipeline_seconds: float
    search_seconds: float


def seconds_for(question: str, log: str) -> float:
    found = re.search(rf"{question}.*\(([0-9.]+) s\)", log)
    return float(found[1]) if found else 0


def examine(irwhy: str, file: Path) -> Result:
    words = [irwhy, str(file), "-O2", "--function=*", "--inputs=1", "--solver-effort=0"]
    done = subprocess.run([*words, "--format=json", "--verbose"], capture_output=True, text=True)
    warnings = [
        "{file}:{line}: ".format_map(each["location"]["source"]) + each["message"]
        for each in json.loads(done.stdout).get("findings", [])
        if each["code"] == "removed-check"
    ]
    return Result(
        warnings,
        seconds_for("does the pipeline reach its end", done.stderr),
        seconds_for("which tests do the passes remove", done.stderr),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("glob", nargs="?", default="*")
    options = parser.parse_args()
    files = sorted(options.corpus.glob(f"{options.glob}.bc"))
    results = []
    with ThreadPoolExecutor(options.jobs) as pool:
        examined = pool.map(partial(examine, options.irwhy), files)
        for file, result in zip(files, examined, strict=True):
            results.append(result)
            for warning in result.warnings:
                print(f"{file.stem}: {warning}", flush=True)

    print(f"{sum(len(each.warnings) for each in results)} warnings in {len(files)} files")
    for name, warns in [("without", False), ("with", True)]:
        own = [each for each in results if bool(each.warnings) == warns]
        print(
            f"{len(own)} files {name} any: {sum(each.search_seconds for each in own):.1f} s,"
            f" beside {sum(each.pipeline_seconds for each in own):.1f} s for the pipeline"
        )
    return 0


if __name__ == "__main__":
    sys.exit(main())
