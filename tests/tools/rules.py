"""usage: rules.py FILE [FLAG...]

Holds `irwhy check` to the comments in FILE. A line with a finding ends in `; error: CODE` or
`; warning: CODE` and then, optionally, words of its message. No other line may have one.
"""

import json
import re
import subprocess
import sys

path = sys.argv[1]
with open(path) as file:
    marks = (
        (number, re.search(r"; (error|warning): (\S+) ?(.*)", line))
        for number, line in enumerate(file, 1)
    )
    expected = {(number, mark[1], mark[2]): mark[3] for number, mark in marks if mark}
done = subprocess.run(["irwhy", "check", "--format=json", *sys.argv[1:]], stdout=subprocess.PIPE)
report = json.loads(done.stdout)
failures = [report["error"]["message"]] if "error" in report else []
for finding in report.get("findings", []):
    key = (finding["location"]["line"], finding["severity"], finding["code"])
    words = expected.pop(key, None)
    if words is None or words not in finding["message"] or not finding["help"]:
        failures.append(f"unexpected: {key}: {finding['message']}")
failures += [f"missing: {key}" for key in expected]
sys.exit("\n".join(failures) or None)
