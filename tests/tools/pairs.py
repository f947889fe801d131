"""usage: pairs.py FILE [FLAG...]

Gives each case in FILE to `irwhy compare`. A case starts at a line `; == VERDICT: WORDS`,
where the words, if any, must be in the report. It has @src and @tgt, or else two modules
with a line `; --` between them. What precedes the first case belongs to every module.

`ok`, `miscompile` and `inconclusive` are the verdicts of testing alone. The solver must not
change them, except from `inconclusive` to `ok`. `miscompile+test` also asks for a test program,
which must fail under lli.

With the solver, `proved` and `tested` are the evidence for an `ok`, and `solved` is a
miscompile that testing alone does not find. `unproved` is a pair that is wrong, whether or not a
run can show it. Since testing comes first, unittests/RefinementTest.cpp also gives those to the
solver alone.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

STATUS = {"ok": 0, "miscompile": 1, "miscompile+test": 1, "inconclusive": 3}
WITH_SOLVER = {"proved": "and proved", "tested": "as it was tested", "solved": "error[miscompile]"}


def compare(files, *flags):
    command = ["irwhy", "compare", *files, *flags, *sys.argv[2:]]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def check(verdict, words, modules, folder):
    files = [folder / name for name in ["before.ll", "after.ll"][: len(modules)]]
    for file, module in zip(files, modules, strict=True):
        file.write_text(module)
    test = folder / "test.ll"
    both = compare(files)
    assert "solver-disagrees" not in both.stdout and "ended with" not in both.stdout, both.stdout
    if verdict == "unproved":
        assert re.search(
            "verdict: (ok, as far|inconclusive|the transformed function)", both.stdout
        ), both.stdout
        return
    alone = compare(files, "--solver-effort=0", f"--emit-test={test}")
    if verdict in WITH_SOLVER:
        assert alone.returncode != 1, alone.stdout
        assert WITH_SOLVER[verdict] in both.stdout and words in both.stdout, both.stdout
        return
    assert alone.returncode == STATUS[verdict] and words in alone.stdout, alone.stdout
    assert verdict != "miscompile" or "error[miscompile]" in alone.stdout, alone.stdout
    assert both.returncode in (alone.returncode, alone.returncode % 3), both.stdout
    if verdict.endswith("+test"):
        ran = subprocess.run(["lli", test], capture_output=True, text=True)
        assert ran.returncode == 1 and "after:" in ran.stdout, alone.stdout + ran.stderr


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
