"""Plants faults in two real projects, and has `irwhy bisect` find each from the failing build.

Usage: python3 bench/builds.py [--irwhy PATH] [--plugin PATH] [--only NAME] CMARK LIBGIT2

CMARK is vendor/cmark of npm's cmark-gfm 0.9.0, and LIBGIT2 is vendor/libgit2 of npm's nodegit
0.27.0. Each gets five kinds of mistake, one at a time, and then a faulty pass from the tests'
plugin. It exits 1 if a bar is missed.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

from bench import tool

MIN_RIGHT = 10
MAX_BUILDS = 5.0

# Each has the value of VALUE, a small positive int, unless it is optimized.
MISTAKES = {
    "overflow": "int v_ = VALUE; v_ > 0 && v_ + 0x7fffffff > 0 ? 0 : v_;",
    "aliasing": "static int c_; short *volatile o_ = (short *)&c_; short *s_ = o_; int *i_ = &c_;"
    " int v_ = VALUE; *i_ = 0; *s_ = v_; *i_;",
    "uninitialized": "int u_; volatile int no_ = 0; if (no_) u_ = 0x5eed5eed;"
    " u_ == 0x5eed5eed ? 0 : VALUE;",
    "shift": "volatile int n_ = 32; int k_ = n_; (1u << k_) == 1 && k_ ? VALUE : 0;",
    "scope": "volatile int z_ = 0; int *p_; { int t_[2]; p_ = t_ + z_; *p_ = VALUE; } *p_;",
}

MARKDOWN = """\
## A heading

7. *seven* and **eight**
8. &#955; and `code`

````c
int main(void);
````

| a | b |
|---|---|
| ~~1~~ | [two](http://example.com/?a=b&c) |
"""

CMARK_MAKEFILE = """\
SKIPPED = CMakeC% CheckFile% cmark-fuzz.c feature_tests.c harness.c main.c
OBJECTS = $(patsubst %.c,%.o,$(filter-out $(SKIPPED),$(wildcard *.c)))
override CFLAGS += -O2 -w -I. -Isrc
cmark: main.o libcmark.a
\t$(CC) -o $@ $^
libcmark.a: $(OBJECTS)
\tar rcs $@ $^
"""

MAKE_REPOSITORY = """
git init -q repo && cd repo && git config user.name A && git config user.email a@example.com
export GIT_AUTHOR_DATE='2020-02-03T04:05:06+0530' GIT_COMMITTER_DATE='2020-02-03T04:05:06+0530'
seq 40 > numbers && git add . && git commit -qm first
sed -i s/17/seventeen/ numbers && git commit -qam second
"""


class Site(NamedTuple):
    """The statement in which a mistake is planted, and the expression in it that gets it."""

    file: str
    statement: str
    value: str


class Project(NamedTuple):
    name: str
    source: Path
    files: dict[str, str]
    set_up: str
    build: str
    # It prints what the test compares.
    command: str
    sites: list[Site]
    faulty_pass: str


def cmark(source: Path) -> Project:
    return Project(
        "cmark",
        source,
        {"Makefile": CMARK_MAKEFILE, "input.md": MARKDOWN},
        # npm's copy has put the two folders together.
        "mkdir src && ln -s . extensions",
        "make -j2",
        "./cmark -e table -e strikethrough input.md",
        [
            Site("blocks.c", "(*container)->as.heading.level = level;", " level"),
            Site("html.c", "int start = node->as.list.start;", "node->as.list.start"),
            Site("inlines.c", "return numdelims;", "numdelims"),
            Site("table.c", "opaque)->n_columns = n_columns;", " n_columns"),
            Site("houdini_html_u.c", "encode_char(codepoint, ob);", "codepoint"),
        ],
        "wrong-strlen",
    )


def libgit2(source: Path) -> Project:
    options = "-DBUILD_CLAR=OFF -DBUILD_EXAMPLES=ON -DUSE_SSH=OFF -DUSE_HTTPS=OFF"
    return Project(
        "libgit2",
        source,
        {},
        MAKE_REPOSITORY,
        f"cmake -S . -B out -GNinja -DCMAKE_BUILD_TYPE=Release {options} && cmake --build out -j2",
        "(cd repo && ../out/examples/lg2 log && ../out/examples/lg2 diff HEAD~1 HEAD)",
        [
            Site("src/signature.c", "mins = offset % 100;", "offset % 100"),
            Site("src/odb_loose.c", "out->size = (size_t)size;", "(size_t)size"),
            Site("src/xdiff/xemit.c", "xdl_emit_hunk_hdr(s1 + 1, e1 - s1,", "s1 + 1"),
            Site("src/tree.c", "entry->attr = attr;", " attr"),
            Site("src/oid.c", "(unsigned char)(v << (p % 2 ? 0 : 4));", "v << (p % 2 ? 0 : 4)"),
        ],
        "wrong-fold",
    )


def plant(folder: Path, site: Site, mistake: str) -> int:
    """Returns the line."""
    path = folder / site.file
    before, statement, after = path.read_text().partition(site.statement)
    assert statement, f"{site.file} has no `{site.statement}`"
    wrong = statement.replace(site.value, f"({{ {mistake.replace('VALUE', site.value)} }})")
    path.write_text(before + wrong + after)
    return before.count("\n") + 1


def shell(command: str, folder: Path, environment: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(
        command, shell=True, cwd=folder, env=environment, check=True, capture_output=True
    )
    return time.perf_counter() - start


def fresh_copy(project: Project, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(project.source, folder)
    for name, text in project.files.items():
        (folder / name).write_text(text)
    shell(project.set_up, folder, dict(os.environ))


def judge(report: dict[str, Any], place: tuple[str, int] | None, faulty_pass: str) -> str:
    """PLACE is that of the planted mistake, or None for the faulty pass."""
    if report.get("verdict") not in ("input-bug", "miscompile"):
        return "unanswered"
    if place is None:
        is_blamed = report["verdict"] == "miscompile" and faulty_pass in report["culprit"]["pass"]
        return "right" if is_blamed else "WRONG"
    where = report["findings"][0].get("location", {})
    is_there = (where.get("file"), where.get("line")) == place
    return "right" if report["verdict"] == "input-bug" and is_there else "WRONG"


def measure(project: Project, arguments: argparse.Namespace, folder: Path) -> list[str]:
    environment = {**os.environ, "CC": tool("clang"), "CXX": tool("clang++")}
    fresh_copy(project, folder)
    build_seconds = shell(project.build, folder, environment)
    shell(f"{project.command} > expected", folder, environment)
    expected = (folder / "expected").read_bytes()
    print(f"{project.name}: a clean build takes {build_seconds:.1f} s")

    results = []
    for kind, site in zip([*MISTAKES, "pass"], [*project.sites, None], strict=True):
        if arguments.only not in f"{project.name} {kind}":
            continue
        fresh_copy(project, folder)
        (folder / "expected").write_bytes(expected)
        place = (site.file, plant(folder, site, MISTAKES[kind])) if site else None
        plugin = arguments.plugin
        flags = f"-fplugin={plugin} -fpass-plugin={plugin} -mllvm -plant={project.faulty_pass}"
        words = ["--build", project.build, "--test", f"{project.command} | cmp - expected"]
        start = time.perf_counter()
        done = subprocess.run(
            [arguments.irwhy, "bisect", "--format=json", *words],
            cwd=folder,
            env=environment if site else {**environment, "CFLAGS": flags},
            stdout=subprocess.PIPE,
        )
        seconds = time.perf_counter() - start
        report = json.loads(done.stdout)
        search = report.get("build", {})
        runs = search.get("test_runs", 0)
        builds = (seconds - search.get("test_seconds", 0)) / build_seconds
        result = judge(report, place, project.faulty_pass)
        print(f"  {kind:14}{result:11}{seconds:6.1f} s {builds:5.1f} builds {runs:3} test runs")
        if result != "right" or arguments.only:
            print(json.dumps(report, indent=1)[:3000])
        results.append("slow" if result == "right" and builds > MAX_BUILDS else result)
    return results


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--irwhy", default="build/bin/irwhy", type=lambda path: Path(path).absolute()
    )
    parser.add_argument(
        "--plugin",
        default="build/tests/libPlantedFaults.so",
        type=lambda path: Path(path).absolute(),
    )
    parser.add_argument("--only", default="", help="such as `cmark` or `libgit2 shift`")
    parser.add_argument("cmark", type=Path)
    parser.add_argument("libgit2", type=Path)
    arguments = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        for project in cmark(arguments.cmark), libgit2(arguments.libgit2):
            if not arguments.only or project.name in arguments.only:
                results += measure(project, arguments, Path(scratch) / project.name)
    right = results.count("right")
    print(f"{right} of {len(results)} are right within {MAX_BUILDS:g} builds (bar: {MIN_RIGHT})")
    return int(right < MIN_RIGHT or "WRONG" in results)


if __name__ == "__main__":
    sys.exit(main())
