"""usage: pages.py [NAME...]

Runs the examples in docs/codes/NAME.md, or in every page.

Each command under Wrong must report the page's code, and each under Mended must be `ok` with no
finding. With no NAME, each code in Codes.def must also have a page, and each page a code.

A page must be what `irwhy help` prints, which takes its last section from src/finding/Advice.def.
With IRWHY_RECORD set, the page is rewritten to be that.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = ROOT / "docs" / "codes"
# Only a bug in irwhy gives it.
WITHOUT_EXAMPLES = {"solver-disagrees"}

PARAGRAPH = r"(?:(?!```|#).+\n)+\n"
LINES = r"(?:(?!```).*\n)+"
FORMAT = re.compile(
    rf"# .+\n\n(?:{PARAGRAPH}){{1,2}}"
    rf"## Wrong\n\n```llvm\n(?P<wrong_ir>{LINES})```\n\n```sh\n(?P<wrong>{LINES})```\n\n"
    rf"## Mended\n\n{PARAGRAPH}"
    rf"(?:```llvm\n(?P<mended_ir>{LINES})```\n\n)?```sh\n(?P<mended>{LINES})```\n"
    rf"(?:\n## In C, C\+\+ and Rust\n\n{LINES})?"
)


def ask(command, folder):
    words = shlex.split(command)
    assert words[:1] == ["irwhy"], f"not a command of irwhy: {command}"
    words.insert(words.index("--") if "--" in words else len(words), "--format=json")
    ran = subprocess.run(
        words, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )
    assert ran.stdout.startswith("{"), f"{command}\n{ran.stdout}{ran.stderr}"
    return json.loads(ran.stdout)


def codes_in(report):
    findings = [report["error"]] if "error" in report else report["findings"]
    return [finding["code"] for finding in findings]


def check(name, folder):
    path = PAGES / f"{name}.md"
    text = subprocess.run(["irwhy", "help", name], capture_output=True, text=True).stdout
    if "IRWHY_RECORD" in os.environ and text and text != path.read_text():
        path.write_text(text)
    assert text == path.read_text(), "it is not what `irwhy help` prints"
    assert text.startswith(f"# {name}\n\n"), "the title is not the code"
    for line in text.splitlines():
        assert len(line) <= 100, f"wider than 100 columns: {line}"
        assert not re.search(r"^\||\]\(", line), f"a terminal shows no table or link: {line}"
    if name in WITHOUT_EXAMPLES:
        assert "```" not in text, "it has an example that is not run"
        return
    page = FORMAT.fullmatch(text)
    assert page, "it does not have the form of the other pages"
    (folder / "wrong.ll").write_text(page["wrong_ir"])
    for command in page["wrong"].splitlines():
        report = ask(command, folder)
        assert name in codes_in(report), f"{command}\n{report}"
    if page["mended_ir"]:
        (folder / "wrong.ll").unlink()
        (folder / "mended.ll").write_text(page["mended_ir"])
    for command in page["mended"].splitlines():
        report = ask(command, folder)
        assert report.get("verdict") == "ok" and not codes_in(report), f"{command}\n{report}"


def failure_of(name):
    try:
        with tempfile.TemporaryDirectory() as folder:
            check(name, Path(folder))
    except (AssertionError, OSError, ValueError, subprocess.TimeoutExpired) as failure:
        return f"{name}.md: {failure}"
    return None


names = sys.argv[1:]
failures = []
if not names:
    definitions = (ROOT / "src" / "finding" / "Codes.def").read_text()
    codes = set(re.findall(r'^CODE\(\w+,\s*"(.+)"\)', definitions, re.M))
    pages = {page.stem for page in PAGES.glob("*.md")}
    failures += [f"{name} has no page" for name in sorted(codes - pages)]
    failures += [f"{name}.md has no code" for name in sorted(pages - codes)]
    names = sorted((codes & pages) - {os.environ.get("SKIP_PAGE")})
with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    failures += filter(None, pool.map(failure_of, names))
if failures or not names:
    sys.exit("\n".join(failures) or "no pages")
