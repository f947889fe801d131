"""usage: pairs.py FILE [FLAG...]

Gives each case in FILE to `irwhy compare`. A case starts at a line `; == VERDICT: WORDS`,
where the words, if any, must be in the report. It has @src and @tgt, or else two modules
with a line `; --` between them. What precedes the first case belongs to every module.

`miscompile+test` also asks for a test program, which must fail under lli.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

STATUS = {"ok": 0, "miscompile": 1, "miscompile+test": 1, "inconclusive": 3}


def check(verdict, words, modules, folder):
    files = [folder / name for name in ["before.ll", "after.ll"][: len(modules)]]
    for file, module in zip(files, modules, strict=True):
        file.write_text(module)
    test = folder / "test.ll"
    command = ["irwhy", "compare", *files, *sys.argv[2:]]
    if verdict.endswith("+test"):
        command.append(f"--emit-test={test}")
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == STATUS[verdict] and words in done.stdout, done.stdout
    assert verdict != "miscompile" or "error[miscompile]" in done.stdout, done.stdout
    if verdict.endswith("+test"):
        ran = subprocess.run(["lli", test], capture_output=True, text=True)
        assert ran.returncode == 1 and "after:" in ran.stdout, done.stdout + ran.stderr


text = Path(sys.argv[1]).read_text()
heads = list(re.finditer(r"^; == ([\w+]+):? *(.*)$", text, re.M))
failures = []
for head, end in zip(heads, [each.start() for each in heads[1:]] + [None], strict=True):
    parts = text[head.end() : end].split("\n; --\n")
    try:
        with tempfile.TemporaryDirectory() as folder:
            prelude = text[: heads[0].start()]
            check(head[1], head[2], [prelude + part for part in parts], Path(folder))
    except AssertionError as failure:
        line = text.count("\n", 0, head.start()) + 1
        failures.append(f"line {line}: expected {head[0]}\n{failure}")
if failures:
    sys.exit("\n".join(failures))
