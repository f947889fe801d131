"""usage: races.py SOURCE IR

Runs each function racy_NAME and safe_NAME of SOURCE, from IR that was compiled with debug info,
under several schedules. The first must have a data race, whose two accesses are on the lines that
end in `// race: NAME...`. The second must run to its end with no finding.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

source, ir = sys.argv[1:]
text = Path(source).read_text()


def run(entry, schedule):
    command = ["irwhy", "run", "--format=json", f"--entry={entry}", f"--schedule={schedule}", ir]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)


def check(name, schedule):
    safe = run(f"safe_{name}", schedule)
    assert safe["verdict"] == "ok" and safe["status"] == 0, safe
    found = run(f"racy_{name}", schedule)["findings"]
    assert [each["code"] for each in found] == ["data-race"], found
    accesses = [found[0], *(n for n in found[0]["notes"] if re.search("s it", n["message"]))]
    lines = {each["location"]["source"]["line"] for each in accesses}
    marked = {
        number
        for number, line in enumerate(text.splitlines(), 1)
        if name in line.partition("// race:")[2].split()
    }
    assert lines == marked, f"lines {lines} in place of {marked}"


failures = []
for name in re.findall(r"void racy_(\w+)", text):
    for schedule in range(3):
        try:
            check(name, schedule)
        except AssertionError as failure:
            failures.append(f"{name}, schedule {schedule}: {failure}")
sys.exit("\n".join(failures) or None)
