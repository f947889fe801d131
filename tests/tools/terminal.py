"""usage: terminal.py [--interrupt-at TEXT] COMMAND...

Runs the command on a terminal and prints what it showed, with each escape character as `^`.
With --interrupt-at, it gets SIGINT once it has shown TEXT, and must leave no child behind.
"""

import os
import pty
import signal
import sys
import time

words = sys.argv[1:]
awaited = None
if words[0] == "--interrupt-at":
    awaited, words = words[1].encode(), words[2:]

pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execvpe(words[0], words, os.environ | {"TERM": "xterm"})


def is_running(process):
    try:
        with open(f"/proc/{process}/stat") as stat:
            return stat.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def children():
    with open(f"/proc/{pid}/task/{pid}/children") as listing:
        return listing.read().split()


shown, orphans = b"", None
try:
    while chunk := os.read(terminal, 4096):
        shown += chunk
        if awaited and awaited in shown and orphans is None:
            orphans = children()
            os.kill(pid, signal.SIGINT)
except OSError:
    pass  # Linux's way to say that the terminal was closed.
status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
print(shown.decode().replace("\x1b", "^").replace("\r", "\n"))
print("status", status)

if awaited:
    assert orphans, "it had no child to leave"
    deadline = time.monotonic() + 20
    while any(map(is_running, orphans)):
        assert time.monotonic() < deadline, "a child outlived it"
        time.sleep(0.05)
