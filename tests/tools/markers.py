"""usage: markers.py FILE

Runs each function named @bad.NAME, @unknown.NAME or @good.NAME as an entry point.

A good one must be `ok`, must not abort, and must do the same after -O2. For the others, the
line of the finding has the comment `; <~ NAME: CODE` and then, optionally, words of its message.
A line with `; <- NAME` must have a note. A run that keeps going must find the same.
"""

import json
import re
import subprocess
import sys

path = sys.argv[1]
with open(path) as file:
    text = file.read()
lines = text.split("\n")


def ask(command, entry, *more):
    words = ["irwhy", command, "--format=json", "--max-steps=1M", f"--entry={entry}", path, *more]
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE).stdout)


def marked(pattern):
    found = ((number, re.search(pattern, line)) for number, line in enumerate(lines, 1))
    return [(number, match) for number, match in found if match]


def check(kind, name):
    report = ask("run", f"{kind}.{name}")
    if kind == "good":
        assert report["verdict"] == "ok" and report["status"] == 0, report
        # The other functions of the file are undefined on purpose, and cannot be compared.
        report = ask("explain", f"{kind}.{name}", "--inputs=1", "--solver-effort=0")
        assert report["verdict"] in ("ok", "inconclusive"), report
        assert "and does the same after" in report["summary"], report
        return
    assert report["verdict"] == {"bad": "input-bug", "unknown": "inconclusive"}[kind], report
    finding = report["findings"][0]
    [(line, marker)] = marked(rf"; <~ {name}: (\S+) ?([^;]*)")
    assert (finding["code"], finding["location"]["line"]) == (marker[1], line), finding
    assert marker[2].strip() in finding["message"], finding
    assert kind != "bad" or finding["help"], finding
    noted = {note.get("location", {}).get("line") for note in finding["notes"]}
    assert {line for line, _ in marked(rf"; <- {name}\b")} <= noted, finding
    first = ask("run", f"{kind}.{name}", "--keep-going")["findings"][0]
    first.pop("count", None)
    assert first == finding, first


entries = re.findall(r"^define .*@(good|bad|unknown)\.(\w+)\(", text, re.M)
failures = []
for kind, name in entries:
    try:
        check(kind, name)
    except (AssertionError, ValueError) as failure:
        failures.append(f"@{kind}.{name}: {failure}")
if failures or not entries:
    sys.exit("\n".join(failures) or "no entry points")
