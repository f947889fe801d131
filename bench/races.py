"""Compares irwhy's data races with ThreadSanitizer's, on the programs in tests/threads/.

Usage: python3 bench/races.py [IRWHY]

It prints each program on which the two differ, and exits 1 if irwhy's answer is the wrong one. It
needs Debian's libclang-rt-22-dev.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CLANG = shutil.which("clang-22") or "clang"
TESTS = Path(__file__).resolve().parent.parent / "tests" / "threads"
MAIN = """#include <dlfcn.h>
int main(int, char **Words) { ((void (*)())dlsym(nullptr, Words[1]))(); }
"""
# ThreadSanitizer sees one real schedule each time, and may miss a race in it.
TRIES = 5


def irwhy_finds(irwhy: str, source: Path, flags: list[str], entry: str) -> bool:
    command = [irwhy, "run", "--format=json", f"--entry={entry}", str(source), *flags]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    codes = [each["code"] for each in report["findings"]]
    if codes not in ([], ["data-race"]):
        sys.exit(f"{entry}: {report['summary']}")
    return bool(codes)


def sanitizer_finds(program: Path, entry: str) -> bool:
    runs = (
        subprocess.run([program, entry], capture_output=True, text=True, timeout=60)
        for _ in range(TRIES)
    )
    return any("ThreadSanitizer: data race" in each.stderr for each in runs)


def main() -> int:
    irwhy = sys.argv[1] if len(sys.argv) > 1 else "build/bin/irwhy"
    total = agreed = wrong = 0
    for name, standard in ("races.c", "gnu17"), ("races.cpp", "c++20"):
        source, flags = TESTS / name, [f"-std={standard}"]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "main.cpp").write_text(MAIN)
            for words in [str(source), *flags, "-c"], ["main.cpp", "races.o", "-lstdc++"]:
                command = [CLANG, "-w", "-fsanitize=thread", "-rdynamic", *words]
                subprocess.run(command, cwd=folder, check=True)
            for entry in re.findall(r"void ((?:racy|safe)_\w+)", source.read_text()):
                ours = irwhy_finds(irwhy, source, flags, entry)
                theirs = sanitizer_finds(Path(folder, "a.out"), entry)
                total += 1
                agreed += ours == theirs
                wrong += ours != entry.startswith("racy")
                if ours != theirs:
                    print(f"{entry}: only {'irwhy' if ours else 'ThreadSanitizer'} finds a race")
    print(f"{agreed} of {total} agree; irwhy is wrong on {wrong}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
