"""usage: threads.py FOLDER

Triages each log that FOLDER/index.tsv lists, and counts the verdicts for each cause.
"""

import csv
import subprocess
import sys
from collections import Counter
from pathlib import Path

folder = Path(sys.argv[1])
verdicts = {1: "related", 3: "unknown", 0: "unrelated"}
counts = {"change": Counter(), "other": Counter()}
with open(folder / "index.tsv") as index:
    for row in csv.DictReader(index, delimiter="\t"):
        name = row["name"]
        command = ["irwhy", "triage", f"{name}.log", "--changed", *row["changed"].split()]
        for option, file in [("--flaky", f"{name}.flaky"), ("--passed", f"{name}.passed.log")]:
            if (folder / file).exists():
                command += [option, file]
        verdict = verdicts[subprocess.run(command, cwd=folder, capture_output=True).returncode]
        counts[row["cause"]][verdict] += 1
        print(name, verdict, file=sys.stderr)
for cause, found in counts.items():
    print(f"{cause}:", ", ".join(f"{found[each]} {each}" for each in verdicts.values()))
