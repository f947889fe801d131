"""usage: exits.py STATUS COMMAND...

Runs the command with its stderr joined to its stdout, and fails unless it exits so.
"""

import subprocess
import sys

status = subprocess.run(sys.argv[2:], stderr=subprocess.STDOUT).returncode
if status != int(sys.argv[1]):
    sys.exit(f"exit status {status}, expected {sys.argv[1]}")
