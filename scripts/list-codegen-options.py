"""Prints src/pipeline/CodeGenOptions.inc: the options that only LLVM's code generator reads.

Usage: python3 scripts/list-codegen-options.py /usr/lib/llvm-22

An option does not say what reads it, but the static libraries show which file defines it. A file
counts as the code generator's unless a pass on IR may use it, so this errs toward a shorter list.
"""

import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

LIBRARIES = re.compile(
    r"CodeGen$|SelectionDAG|GlobalISel|AsmPrinter|MIRParser|MC$|MCParser|Desc$|.AsmParser|"
    r"Disassembler|LTO|Interpreter|DebugInfoDWARF"
)
# Passes on IR ask these for costs and for what is legal.
SHARED_FILES = re.compile(
    r"TargetTransformInfo|Lowering(Base)?\.|Subtarget|AMDGPUTargetMachine|NVPTXTargetMachine|"
    r"BPFTargetMachine|AliasAnalysis|MVETailPredication"
)
# CommandFlags.cpp has these beside the code generator's. They shape the target or its attributes.
FOR_PASSES = b"""mcpu mattr relocation-model thread-model code-model large-data-threshold
    exception-model frame-pointer float-abi fp-contract disable-tail-calls stackrealign trap-func
    emulated-tls meabi vector-library enable-no-trapping-fp-math denormal-fp-math
    denormal-fp-math-f32 enable-no-infs-fp-math enable-no-nans-fp-math
    enable-no-signed-zeros-fp-math"""
RUNS_ON_IR = re.compile(rb"3runERN?(S_|4llvm)(8Function|6Module|4Loop|13LazyCallGraph)")


def main() -> None:
    root = Path(sys.argv[1])
    help_text = subprocess.check_output([root / "bin/opt", "--help-hidden"])
    options = set(re.findall(rb"^  --?([\w.-]+)", help_text, re.MULTILINE))
    in_code_generator: set[bytes] = set()
    elsewhere = set(FOR_PASSES.split())
    for library in sorted((root / "lib").glob("libLLVM*.a")):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["ar", "x", library], cwd=folder, check=True)
            for file in Path(folder).iterdir():
                code = file.read_bytes()
                if b"cl6Option9setArgStr" not in code:
                    continue
                is_apart = (
                    LIBRARIES.search(library.stem.removeprefix("libLLVM"))
                    and not SHARED_FILES.search(file.name)
                    and not RUNS_ON_IR.search(code)
                )
                (in_code_generator if is_apart else elsewhere).update(
                    options & {*code.split(b"\0")}
                )
    print("// Made by scripts/list-codegen-options.py.")
    names = " ".join(sorted(name.decode() for name in in_code_generator - elsewhere))
    for line in textwrap.wrap(names, 76, break_on_hyphens=False, break_long_words=False):
        print(f'"{line} "')


if __name__ == "__main__":
    main()
