"""Counts the functions of glibc that this machine's programs import, and how many irwhy has.

Usage: python3 bench/imports.py [--irwhy PATH] [--top N] [FOLDER...]

An import is one function in one program's dynamic symbol table. To learn whether irwhy has a
function, it runs a module that only calls it.
"""

import argparse
import platform
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

# The linker and the start-up code call these. No IR does.
NOT_IN_IR = {"__libc_start_main", "__cxa_finalize", "__tls_get_addr"}
CALLER = """target triple = "{machine}-unknown-linux-gnu"
declare void @{name}()
define void @main() {{
  call void @{name}()
  ret void
}}
"""


def imports_of(program: Path) -> set[str]:
    table = subprocess.run(["nm", "-D", "-u", program], capture_output=True, text=True).stdout
    return set(re.findall(r"(\w+)@GLIBC_\d", table)) - NOT_IN_IR


def functions_of_glibc() -> set[str]:
    libraries = [next(Path("/lib").glob(f"*-linux-gnu/{name}.so.6")) for name in ("libc", "libm")]
    table = subprocess.run(["nm", "-D", *libraries], capture_output=True, text=True).stdout
    return set(re.findall(r" [TWi] (\w+)@", table))


def classify(name: str, irwhy: str, module: Path) -> str:
    module.write_text(CALLER.format(machine=platform.machine(), name=name))
    report = subprocess.run([irwhy, "run", module], input=b"", capture_output=True).stderr
    if b"part of libc" in report:
        return "missing"
    return "refused by design" if b"by design" in report else "covered"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--top", type=int, default=20, help="how many missing ones to list")
    parser.add_argument("folders", nargs="*", default=["/usr/bin", "/usr/sbin"])
    options = parser.parse_args()
    paths = {path.resolve() for folder in options.folders for path in Path(folder).iterdir()}
    functions = functions_of_glibc()
    programs = [used for path in sorted(paths) if (used := imports_of(path) & functions)]
    counts = Counter(name for used in programs for name in sorted(used))
    with tempfile.NamedTemporaryFile(suffix=".ll") as module:
        kinds = {name: classify(name, options.irwhy, Path(module.name)) for name in counts}

    print(f"{len(programs)} programs have {counts.total()} imports of {len(counts)} functions")
    for kind in ("covered", "refused by design", "missing"):
        own = [count for name, count in counts.items() if kinds[name] == kind]
        print(f"{sum(own) / counts.total():6.1%} of imports are {kind}: {len(own)} functions")
    whole = sum(all(kinds[name] == "covered" for name in used) for used in programs)
    print(f"{whole} programs import only what is covered")
    missing = [f"{name} ({n})" for name, n in counts.most_common() if kinds[name] == "missing"]
    print("most often missing:", ", ".join(missing[: options.top]))


if __name__ == "__main__":
    main()
