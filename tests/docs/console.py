"""usage: console.py PAGE...

Runs the commands in the ```console blocks of each PAGE, and fails unless they print what the page
shows. With IRWHY_RECORD set, it writes their real output into the page instead.

A command is a line that starts with `$ `, and a backslash continues it. The commands of a page run
in order, in a scratch folder that holds a copy of examples/. Each has a shell of its own, but
`cd FOLDER` lasts. In the output that a page shows, a line `...` stands for any number of lines.
"""

import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
BLOCK = re.compile(r"(?ms)(?<=^```console\n).*?(?=^```$)")
COMMAND = re.compile(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)")
GAP = "...\n"
# Counts of work, and the numbers of metadata nodes and attribute groups. They change with the
# host's headers, with each patch release of LLVM, and with each improvement to a search.
VARYING = re.compile(
    r"[\d,]+(?= (generated |interpreter )?(input|step|pass execution|attempt)s?\b)"
    r'|(?<="inputs": )\d+|(?<=[!#])\d+'
)


def run(command, folder):
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    return "".join(line.rstrip() + "\n" for line in done.stdout.rstrip().splitlines())


def excerpts(shown):
    """The text between the gaps. The first is empty if a gap comes first, and so is the last."""
    # Before a numbered line of a snippet, `...` is part of what irwhy prints.
    return re.split(r"(?m)^\.\.\.\n(?! *\d+ \|)", shown)


def matches(shown, output):
    pattern = r"(?:.*\n)*".join(map(re.escape, excerpts(VARYING.sub("N", shown))))
    return re.fullmatch(pattern, VARYING.sub("N", output))


def elide_like(shown, output):
    """`output`, cut down to the stretches that are most like the excerpts of `shown`."""
    lines = output.splitlines(keepends=True)
    parts = excerpts(shown)
    if len(parts) == 1:
        return output
    result, position = "", 0
    for index, part in enumerate(parts):
        if not part:
            continue
        starts = [0] if index == 0 else range(position, len(lines))
        stretches = [
            (start, end)
            for start in starts
            for end in range(start + 1, len(lines) + 1)
            if end == len(lines) or index < len(parts) - 1
        ]
        scores = [
            difflib.SequenceMatcher(None, part.split(), "".join(lines[start:end]).split()).ratio()
            for start, end in stretches
        ]
        if max(scores, default=0) < 0.4:
            return output
        start, end = stretches[scores.index(max(scores))]
        # The comparison of words cannot see the blank lines at the edge of a stretch.
        while index > 0 and start < end - 1 and lines[start] == "\n":
            start += 1
        result += (GAP if start > position else "") + "".join(lines[start:end])
        position = end
    return result + (GAP if position < len(lines) else "")


def with_real_output(text, folder):
    """`text`, with each output that is no longer true replaced."""

    def update(example):
        nonlocal folder
        command, shown = example.groups()
        output = run(command, folder)
        if command.startswith("cd "):
            folder /= command.removeprefix("cd ")
        return f"$ {command}\n{shown if matches(shown, output) else elide_like(shown, output)}"

    return BLOCK.sub(lambda block: COMMAND.sub(update, block[0]), text)


def main(pages):
    differences = []
    for page in map(Path, pages):
        old = page.read_text()
        with tempfile.TemporaryDirectory() as scratch:
            shutil.copytree(EXAMPLES, Path(scratch, "examples"))
            new = with_real_output(old, Path(scratch))
        if not os.environ.get("IRWHY_RECORD"):
            lines = [text.splitlines(keepends=True) for text in (old, new)]
            differences += difflib.unified_diff(*lines, str(page), "the real output")
        elif new != old:
            page.write_text(new)
    if differences:
        sys.exit("".join(differences) + "If that is right, run the test with IRWHY_RECORD=1.")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
