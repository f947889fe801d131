"""usage: golden.py TRANSCRIPT WORD...

Runs each command of TRANSCRIPT, and fails unless it prints what follows it there. A command
is a line that starts with `$ `, in which `PLANTED` stands for the WORDs. With IRWHY_RECORD
set, it writes the transcript anew instead.

Counts of inputs, steps and pass executions are left out. They change with each improvement
to the search and with each patch release of LLVM.
"""

import difflib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

transcript, *planted = sys.argv[1:]
COUNTS = r"[0-9,]+ (generated input|input(?!-)|step|pass execution|attempt)s?\b|[0-9,]+ (more)\b"


def run(command):
    done = subprocess.run(
        command.replace("PLANTED", shlex.join(planted)),
        shell=True,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    output = re.sub(COUNTS, lambda count: f"N {count[1] or count[2]}(s)", done.stdout)
    output = re.sub(r"'?-load-pass-plugin[= ].*?\.so'?", "PLANTED", output)
    output = re.sub(r"(?m)^.* note: on the stack: .*\n", "", output)
    output = re.sub(r"signal \d+ \(.*\)", "a signal", output)
    return f"$ {command}\n{output}[exit {done.returncode}]\n"


expected = Path(transcript).read_text()
actual = "\n".join(map(run, re.findall(r"(?m)^\$ (.*)", expected)))
if os.environ.get("IRWHY_RECORD"):
    Path(transcript).write_text(actual)
elif actual != expected:
    lines = [text.splitlines(keepends=True) for text in (expected, actual)]
    sys.exit("".join(difflib.unified_diff(*lines, "expected", "actual")))
