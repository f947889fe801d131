"""usage: flags.py [--all] TABLE PLUGIN-FLAGS...

Runs the rows of TABLE, each in a copy of the current folder. A row is

    COMMAND,...: WORDS [FLAG] WORDS => EFFECT

and each command is run with and without the words in brackets. EFFECT is one of:

    PATTERN            It matches only with the flag.
    no PATTERN         It matches only without the flag.
    refused: PATTERN   With the flag, the exit status is 2 and it matches. Without, it is not 2.
    differs            Apart from the times, what is printed is not the same with the flag.
    more at once       With the flag, irwhy has more children running at one time.

A pattern is sought in what is printed, in a line `exit N`, and in a line `wrote PATH` for
each new file, which its text follows. PLUGIN stands for the flags that load the plugin.
The file ../pipe is a pipe to which nothing is ever written.

With --all, each option in the help of a command must have a row that shows its effect, and
each option of another command must be refused.
"""

import contextlib
import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

WANTS_ALL = sys.argv[1] == "--all"
TABLE, *PLUGIN = sys.argv[1 + WANTS_ALL :]


class Seen(NamedTuple):
    status: int
    text: str
    most_children: int


def count_children(parent):
    """One that has ended, and has not been waited for yet, has no memory."""
    count = 0
    for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
        with contextlib.suppress(OSError):
            count += not Path(f"/proc/{child}/statm").read_text().startswith("0 ")
    return count


@functools.cache
def observe(command, words):
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as printed:
        folder = Path(shutil.copytree(".", Path(scratch) / "copy"))
        os.mkfifo(Path(scratch) / "pipe")
        before = set(folder.rglob("*"))
        line = ["irwhy", command, *shlex.split(words.replace("PLUGIN", shlex.join(PLUGIN)))]
        irwhy = subprocess.Popen(
            line, cwd=folder, stdin=subprocess.DEVNULL, stdout=printed, stderr=printed
        )
        most = 0
        while irwhy.poll() is None:
            most = max(most, count_children(irwhy.pid))
            time.sleep(0.003)
        printed.seek(0)
        text = f"{printed.read().decode()}\nexit {irwhy.returncode}\n"
        for file in sorted(set(folder.rglob("*")) - before):
            if file.is_file():
                text += f"wrote {file.relative_to(folder)}\n{file.read_text('latin-1')}\n"
        return Seen(irwhy.returncode, text, most)


def holds(effect, given, plain):
    def shows(pattern, seen):
        return re.search(pattern, seen.text, re.MULTILINE)

    if effect.startswith("refused: "):
        return given.status == 2 != plain.status and shows(effect.split(" ", 1)[1], given)
    if effect == "more at once":
        return given.most_children > plain.most_children
    if effect == "differs":
        return len({re.sub(r".*(second|summary).*", "", seen.text) for seen in (given, plain)}) == 2
    if effect.startswith("no "):
        return given.status != 2 and shows(effect[3:], plain) and not shows(effect[3:], given)
    return shows(effect, given) and not shows(effect, plain)


failures, shown = [], set()
for commands, head, flag, tail, effect in re.findall(
    r"^([a-z,]+): (.*?)\[(.*?)\](.*?) => (.*)$", Path(TABLE).read_text(), re.MULTILINE
):
    for command in commands.split(","):
        given, plain = observe(command, head + flag + tail), observe(command, head + tail)
        if not holds(effect, given, plain):
            failures.append(
                f"{command} {head}[{flag}]{tail} => {effect}\n"
                f"with it ({given.most_children} at once):\n{given.text[:900]}\n"
                f"without:\n{plain.text[:500]}"
            )
        if not effect.startswith("refused: "):
            shown.add((command, re.split("[= ]", flag)[0]))
assert observe.cache_info().currsize, "the table has no rows"

if WANTS_ALL:
    overview = observe("--help", "").text.split("Commands:\n")[1].split("\n\n")[0]
    options = {
        command: set(re.findall(r"^  (--?[a-z][a-z-]*)", observe(command, "-h").text, re.MULTILINE))
        for command in re.findall(r"^  (\w+)", overview, re.MULTILINE)
    }
    assert "--max-steps" in options["run"]
    for command, own in options.items():
        for option in sorted(set.union(*options.values()) - {"--help", "--version"}):
            if option in own:
                if (command, option) not in shown:
                    failures.append(f"no row shows what {option} does in {command}")
            # To the commands that run passes, `-o` is opt's or llc's.
            elif option != "-o" or command not in ("explain", "codegen", "fuzz", "trace"):
                # A long option may also stand before the name of the command.
                words = [command, "-o=1"] if option == "-o" else [f"{option}=1", command]
                said = subprocess.run(["irwhy", *words], capture_output=True, text=True)
                if said.returncode != 2 or f" option `{option}" not in said.stderr:
                    failures.append(f"{' '.join(words)} is not refused:\n{said.stderr}")
sys.exit("\n".join(failures) or 0)
