"""usage: terminal.py [--interrupt-at TEXT | --terminate-at TEXT]... COMMAND...

Runs the command on a terminal and prints what it showed, with each escape character as `^`.
Once it has shown each TEXT in turn, Ctrl-C is typed or SIGTERM is sent to it. It must then leave
no process behind.
"""

import os
import pty
import signal
import sys
import time
from pathlib import Path

words = sys.argv[1:]
awaited = []
while words[0] in ("--interrupt-at", "--terminate-at"):
    awaited.append((words[0], words[1].encode()))
    words = words[2:]
is_stopped = bool(awaited)

pid, terminal = pty.fork()
if pid == 0:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The end of the session would hide a process that was left behind.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    os.execvpe(words[0], words, os.environ | {"TERM": "xterm"})


def is_running_in_session(stat):
    try:
        state, _, _, session = stat.read_text().rpartition(")")[2].split()[:4]
    except (OSError, ValueError):
        return False
    return state != "Z" and int(session) == pid


def give_up(*_):
    os.kill(pid, signal.SIGKILL)
    sys.exit(f"it has not ended, and has shown:\n{shown[-2000:]!r}")


shown, seen = b"", 0
signal.signal(signal.SIGALRM, give_up)
signal.alarm(120)
try:
    while chunk := os.read(terminal, 4096):
        shown += chunk
        if awaited and awaited[0][1] in shown[seen:]:
            seen = len(shown)
            if awaited.pop(0)[0] == "--interrupt-at":
                os.write(terminal, b"\x03")
            else:
                os.kill(pid, signal.SIGTERM)
            time.sleep(0.2)  # Two signals in a tenth of a second count as one.
except OSError:
    pass  # Linux's way to say that the terminal was closed.
status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
print(shown.decode().replace("\x1b", "^").replace("\r", "\n"))
print("status", status)

assert not awaited, f"it never showed {awaited[0][1]!r}"
deadline = time.monotonic() + 20
while is_stopped and any(map(is_running_in_session, Path("/proc").glob("[0-9]*/stat"))):
    assert time.monotonic() < deadline, "a process outlived it"
    time.sleep(0.05)
