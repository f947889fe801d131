"""usage: advice.py SOURCE IR [FLAG...]

Runs each function bad_NAME of SOURCE, from IR that was compiled with debug info and those flags.
The line that must be reported has a comment `// bad_NAME: CODE WORDS`, at its end or on the line
before, and the help must have those words.

Then it follows the advice. Each bad_NAME has a good_NAME that does, and must have no finding. Where
the help names a flag that turns the assumption off, that flag must make the finding go away.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

source, ir, *flags = sys.argv[1:]
text = Path(source).read_text()


def findings_of(entry, *words):
    command = ["irwhy", "run", "--format=json", "--entry", entry, *words]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE).stdout)
    assert "error" not in report, report["error"]["message"]
    return report["findings"]


def check(name, line, code, words):
    found = findings_of(f"bad_{name}", ir)
    assert found, "it has no finding"
    place = found[0]["location"].get("source", {})
    assert (Path(place.get("file", "")).name, place.get("line")) == (Path(source).name, line), place
    assert found[0]["code"] == code, found[0]["code"]
    assert words in found[0]["help"], found[0]["help"]
    mended = findings_of(f"good_{name}", ir)
    assert not mended, f"good_{name}: {mended[0]['message']}"
    for flag in re.findall(r"`(\S+)` turns the assumption off", found[0]["help"]):
        left = findings_of(f"bad_{name}", source, *flags, flag)
        assert code not in [each["code"] for each in left], f"{flag} does not help"


failures = []
unmarked = set(re.findall(r"\bbad_(\w+)\(", text))
for number, line in enumerate(text.splitlines(), 1):
    if mark := re.search(r"// bad_(\w+): (\S+) (.+)", line):
        unmarked.discard(mark[1])
        try:
            check(mark[1], number + line.lstrip().startswith("//"), mark[2], mark[3])
        except AssertionError as failure:
            failures.append(f"bad_{mark[1]}: {failure}")
failures += [f"bad_{name} has no marked line" for name in sorted(unmarked)]
sys.exit("\n".join(failures) or None)
