"""Runs two real code bases: Debian's duktape-dev on a script, and libstb-dev on a PNG.

Usage: python3 bench/real.py [--irwhy PATH]

Under `run --keep-going` each must print what its native build does, and `explain -O2` must find
that it behaves the same once optimized, whatever mistakes it has. Then a mistake that does change
the output is planted in a copy of Duktape, and `explain -O2` must put that one first.
"""

import argparse
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent / "real"
DUKTAPE = Path("/usr/share/duktape")


def png(size: int) -> bytes:
    """A square of RGB noise whose rows use each of the five filters in turn."""

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = b"".join(
        bytes([y % 5, *((x * x // 7 + y * x) % 23 for x in range(3 * size))]) for y in range(size)
    )
    header = struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0)
    bodies = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, bodies))


def ask(words: list[str], folder: str) -> dict[str, Any]:
    start = time.perf_counter()
    done = subprocess.run(words, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    report: dict[str, Any] = json.loads(done.stdout)
    print(f"  {words[1]}: {report.get('verdict')} in {time.perf_counter() - start:.1f} s")
    for finding in report.get("findings", []):
        where = finding.get("location", {})
        ranked = f", exploited: {finding['exploited']}" if "exploited" in finding else ""
        print(f"    {where.get('file')}:{where.get('line')}: {finding['code']}{ranked}")
    return report


def check(irwhy: str, sources: list[str], data: Path, folder: str) -> bool:
    print(Path(sources[0]).name)
    clang = shutil.which("clang-22") or "clang"
    subprocess.run([clang, "-w", "-O0", *sources, "-lm", "-o", "native"], cwd=folder, check=True)
    native = subprocess.check_output(["./native", data], cwd=folder, text=True)

    rest = ["--format=json", f"--file={data}", *sources, "--", str(data)]
    if ask([irwhy, "run", "--keep-going", *rest], folder).get("stdout") != native:
        print("  the output is not the native one")
        return False
    explained = ask([irwhy, "explain", "-O2", "--no-codegen", *rest], folder)
    tested_by = Counter(each.get("tested_by", "nothing") for each in explained.get("functions", []))
    print(f"    changed functions, by what tested them: {dict(tested_by.most_common())}")
    return (
        explained.get("verdict") == "ok"
        or explained.get("reason") == "functions-not-checked"
        or explained.get("optimized") == "same"
    )


def check_planted(irwhy: str, script: Path, folder: str) -> bool:
    """Makes toUpperCase() depend on a test for overflow, which the optimizer removes."""
    print("duktape.c, with a planted mistake")
    right = "cp = cp - 'a' + 'A';"
    wrong = "cp = cp + 0x7fffffff < cp ? cp - 'a' + 'A' : cp;"
    copy = Path(folder) / "planted.c"
    copy.write_text((DUKTAPE / "duktape.c").read_text().replace(right, wrong))
    sources = [str(HERE / "duktape_main.c"), str(copy), f"-I{DUKTAPE}"]
    rest = ["--format=json", f"--file={script}", *sources, "--", str(script)]
    first, *others = ask([irwhy, "explain", "-O2", "--no-codegen", *rest], folder)["findings"]
    return (
        first["location"]["function"] == "duk__case_transform_helper"
        and first.get("exploited") == "yes"
        and all(each.get("exploited") != "yes" for each in others)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    irwhy = os.path.abspath(parser.parse_args().irwhy)
    if not DUKTAPE.exists() or not Path("/usr/include/stb").exists():
        sys.exit("install Debian's duktape-dev and libstb-dev first")
    duktape = [str(HERE / "duktape_main.c"), str(DUKTAPE / "duktape.c"), f"-I{DUKTAPE}"]
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder) / "noise.png"
        image.write_bytes(png(256))
        met = [
            check(irwhy, [str(HERE / "decode_png.c")], image, folder),
            check(irwhy, duktape, HERE / "script.js", folder),
            check_planted(irwhy, HERE / "script.js", folder),
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
