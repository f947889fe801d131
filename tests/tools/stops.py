"""usage: stops.py COMMAND...

Runs an irwhy command to its end, and then again and again with a stop on the way. The stops are
counted in polls, by IRWHY_STOP_AT_POLL, so they do not depend on the machine's speed. It bisects
between any two that give different answers.

It prints those answers in order, and then the final one. No stopped run may be `ok`, blame another
pass than the whole run does, or leave a temporary file.
"""

import functools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = [*sys.argv[1:], "--format=json"]


def run(polls):
    """The report, and whether the command was stopped."""
    with tempfile.TemporaryDirectory() as scratch:
        variables = os.environ | {"TMPDIR": scratch, "IRWHY_STOP_AT_POLL": str(polls)}
        ran = subprocess.run(COMMAND, env=variables, capture_output=True, text=True)
        left = [*Path(scratch).iterdir(), *Path().rglob("*.tmp")]
    assert not left, f"at poll {polls}, it left {left}"
    assert ran.stdout, f"at poll {polls}, status {ran.returncode} and no report:\n{ran.stderr}"
    report = json.loads(ran.stdout)
    if "irwhy reached its time limit" not in ran.stdout:
        return report, False
    assert report["verdict"] != "ok", f"at poll {polls}: {report}"
    is_inconclusive = report["verdict"] == "inconclusive"
    assert not is_inconclusive or report["reason"] == "stopped-early", f"{polls}: {report}"
    if COMMAND[1] == "reduce":
        assert ran.returncode == (0 if "reduction" in report else 3), f"{polls}: {report}"
    else:
        assert ran.returncode == (3 if is_inconclusive else 1), f"at poll {polls}: {report}"
    return report, True


def describe(report):
    """The verdict, and what else is settled."""
    facts = {
        "input-ran": "has no undefined behaviour in" in report["summary"],
        "same-run": "does the same after" in report["summary"],
        "differs": "has not been settled" in json.dumps(report["findings"]),
        "ranked": "optimized" in report,
        "reduced": "reduction" in report,
    }
    done = [each["name"] for each in report.get("functions", []) if each["verdict"] == "ok"]
    done += [each["file"] for each in report.get("files", []) if "stopped" not in each]
    return " ".join([report["verdict"], *filter(facts.get, facts), *done])


whole, _ = run(2**62)


@functools.cache
def answer_at(polls):
    report, was_stopped = run(polls)
    if not was_stopped:
        return "whole: " + report["verdict"]
    if "culprit" in report and report["verdict"] != "input-bug":
        assert report["culprit"]["pass"] == whole["culprit"]["pass"], f"{polls}: {report}"
    return "stopped: " + describe(report)


def answers_between(low, high):
    """Those after the one at `low`."""
    if answer_at(low) == answer_at(high):
        return []
    # A wait for a child polls a few times more on a slow machine, so no stop is exact.
    if high - low <= 1 + high // 1000:
        return [answer_at(high)]
    middle = (low + high) // 2
    return answers_between(low, middle) + answers_between(middle, high)


end = 1024
while answer_at(end).startswith("stopped"):
    end *= 4
print(*dict.fromkeys([answer_at(1), *answers_between(1, end)]), sep="\n")
