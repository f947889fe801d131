"""Times `irwhy run` on real programs, beside Valgrind's Memcheck on their -O0 builds.

Usage: python3 bench/memcheck.py [--irwhy PATH] [--sqlite SQLITE3.C] [NAME...]

Each program is compiled first, to machine code and to IR as irwhy would, with no debug info. All
three runs must print the same. Times are CPU time, the least of three runs. It also measures what
poison costs, and whether a program that takes five seconds natively ends within the default limits.
It exits 1 if a bar is missed.

It needs valgrind, and Debian's binutils-source, duktape-dev, libstb-dev and nlohmann-json3-dev.
"""

import argparse
import math
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from programs import CLANG, ZLIB, shell, words
from real import png

MEAN_BAR = 3.0
POISON_BAR = 3.0
NATIVE_SECONDS = 5
ROUNDS = 3
LLVM_LINK = shutil.which("llvm-link-22") or "llvm-link"
DUKTAPE = "$REAL/duktape_main.c /usr/share/duktape/duktape.c -I/usr/share/duktape"
DIGEST = "$REAL/timed/digest.c libiberty/md5.c -Iinclude -DSTDC_HEADERS"
PREPARE = """unpack /usr/src/binutils/binutils-*.tar.xz '*/zlib' '*/libiberty' '*/include'
cat /usr/share/duktape/duktape.c{,} > text
sed '$s/.*/[fibonacci(25), leaves(tree(14)), primes(1e5), text(1500)].join()/' \\
  $REAL/workload.js > script.js"""


@dataclass
class Workload:
    """Its strings are expanded by the shell."""

    name: str
    sources: str
    arguments: str = ""
    stdin: str = "/dev/null"
    flags: str = ""  # irwhy's.


WORKLOADS = [
    Workload(
        "zlib", f"zlib/test/minigzip.c zlib/gz{{close,lib,read,write}}.c {ZLIB}", "-9", "text"
    ),
    Workload("stb_image", "$REAL/decode_png.c", "noise.png", flags="--file=noise.png"),
    Workload(
        "duktape",
        DUKTAPE,
        "script.js",
        # It has undefined behaviour of these kinds, at which `run` would stop.
        flags="--file=script.js --no-check=broken-flag,wrong-provenance,broken-tbaa",
    ),
    Workload("json", "$REAL/timed/json.cpp"),
    Workload("streams", "$REAL/timed/words.cpp", stdin="/usr/share/duktape/duktape.c"),
]


class Bench:
    def __init__(self, irwhy: str, folder: Path) -> None:
        self.irwhy = irwhy
        self.folder = folder

    def build(self, sources: str) -> None:
        given = words(sources, self.folder)
        flags = " ".join(each for each in given if each.startswith("-"))
        files = [each for each in given if not each.startswith("-")]
        clang = f"{CLANG} -w {flags}" + (" --driver-mode=g++" if files[0].endswith(".cpp") else "")
        to_ir = f"{clang} -O2 -Xclang -disable-llvm-passes -emit-llvm -c"
        parts = [f"{index}.bc" for index in range(len(files))]
        lines = [f"{to_ir} {file} -o {part}" for file, part in zip(files, parts, strict=True)]
        lines += [f"{LLVM_LINK} {' '.join(parts)} -o program.bc"]
        shell("\n".join([*lines, f"{clang} -O0 {' '.join(files)} -lm -o native"]), self.folder)

    def time(self, command: list[str], stdin: str, status: int = 0) -> tuple[float, bytes]:
        def spent() -> float:
            usage = resource.getrusage(resource.RUSAGE_CHILDREN)
            return usage.ru_utime + usage.ru_stime

        before = spent()
        with open(self.folder / stdin) as given:
            done = subprocess.run(command, cwd=self.folder, stdin=given, capture_output=True)
        if done.returncode != status:
            sys.exit(f"{command} ended with {done.returncode}:\n{done.stderr[-2000:].decode()}")
        return spent() - before, done.stdout

    def native(self, work: Workload, *prefix: str) -> tuple[float, bytes]:
        return self.time([*prefix, "./native", *work.arguments.split()], work.stdin)

    def interpreted(self, work: Workload, status: int = 0) -> tuple[float, bytes]:
        command = [self.irwhy, "run", *work.flags.split(), "program.bc", "--"]
        return self.time([*command, *work.arguments.split()], work.stdin, status)

    def against_memcheck(self, work: Workload) -> float:
        self.build(work.sources)
        rounds = [
            (self.native(work), self.native(work, "valgrind", "-q"), self.interpreted(work))
            for _ in range(ROUNDS)
        ]
        if len({output for runs in rounds for _, output in runs}) != 1:
            sys.exit(f"{work.name}: the runs print different things")
        native, memcheck, ours = (min(runs)[0] for runs in zip(*rounds, strict=True))
        print(
            f"{work.name:10} native {native:5.2f} s, Memcheck {memcheck:5.1f} s, "
            f"irwhy {ours:5.1f} s: {memcheck / ours:.1f} times as fast, "
            f"{ours / native:.0f} times native",
            flush=True,
        )
        return float(memcheck / ours)

    def poison(self) -> bool:
        """A digest that is printed is a mistake, so that run is replayed to explain it."""
        unused, printed = (Workload("digest", DIGEST, each) for each in ("100", "100 print"))
        self.build(f"{DIGEST} -fwrapv")
        native, wrapping = self.native(unused)[0], self.interpreted(unused)[0]
        self.build(DIGEST)
        poisoned, explained = self.interpreted(unused)[0], self.interpreted(printed, status=1)[0]
        print(
            f"MD5, times native: {wrapping / native:.1f} with -fwrapv, {poisoned / native:.1f} of "
            f"poison, {explained / native:.0f} if that is then printed and reported"
        )
        return poisoned / wrapping <= POISON_BAR

    def long_run(self) -> None:
        """MD5 takes more steps for each native second than the other programs do."""
        self.build(f"{DIGEST} -fwrapv")
        per_megabyte = self.native(Workload("digest", DIGEST, "100"))[0] / 100
        work = Workload("digest", DIGEST, f"{math.ceil(NATIVE_SECONDS / per_megabyte)} print")
        (native, expected), (ours, output) = self.native(work), self.interpreted(work)
        if output != expected:
            sys.exit("the long run prints something else")
        print(f"A run of {native:.1f} s ends within the default limits, in {ours:.0f} s")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--sqlite", type=Path, help="SQLite's amalgamation, beside its header")
    parser.add_argument("names", nargs="*", help="programs, `poison` or `long` (default: all)")
    options = parser.parse_args()
    workloads = list(WORKLOADS)
    if sqlite := options.sqlite and options.sqlite.resolve():
        workloads.append(Workload("sqlite", f"$REAL/timed/sqlite.c {sqlite} -I{sqlite.parent}"))
    known = [*(each.name for each in workloads), "poison", "long"]
    names = set(options.names or known)
    if not names <= set(known):
        parser.error(f"the names are {' '.join(known)}")

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(os.path.abspath(options.irwhy), Path(folder))
        shell(PREPARE, bench.folder)
        (bench.folder / "noise.png").write_bytes(png(3072))
        met = True
        if ratios := [bench.against_memcheck(each) for each in workloads if each.name in names]:
            mean = statistics.geometric_mean(ratios)
            print(
                f"Geometric mean {mean:.1f} (bar {MEAN_BAR:.0f}), least {min(ratios):.1f} (bar 1)"
            )
            met = mean >= MEAN_BAR and min(ratios) >= 1
        if "poison" in names:
            met &= bench.poison()
        if "long" in names:
            bench.long_run()
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
