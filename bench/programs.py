"""Runs whole programs that Debian 12 ships as source, natively and under `irwhy run`.

Usage: python3 bench/programs.py [--irwhy PATH] [--timeout SECONDS] [NAME...]

A program is right if irwhy runs it to its end with the native output and exit status, and reports
no mistake but those that its entry expects. It exits 1 if fewer than 90% are right. It downloads
nothing, and needs clang-22, make, rustc and the Debian packages that `--packages` prints.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BAR = 0.9
CLANG = shutil.which("clang-22") or "clang"

# What the shell text in the tables may use. `crate NAME EDITION FLAG...` builds a Rust library.
PRELUDE = """
set -e
DOC=/usr/share/doc CRATES=/usr/share/cargo/registry GTEST=/usr/src/googletest/googletest
TEXT=/usr/share/common-licenses DRIVERS=$REAL/drivers
unpack() { tar -xf "$1" --strip-components=1 --wildcards "${@:2}"; }
crate() {
  local name=${1%-rs}
  rustc $CRATES/$1-[0-9]*/src/lib.rs --crate-name=${name//-/_} --crate-type=lib --edition=$2 \
    --cap-lints=allow -g -L. "${@:3}"
}
"""


@dataclass
class Program:
    """Its strings are expanded by the shell, in the folder of its project."""

    name: str
    sources: str  # With the compiler's flags. The file with `main` is first.
    arguments: str = ""
    stdin: str = "/dev/null"
    mistakes: Sequence[str] = ()  # Its true ones, each as "CODE FILE:LINE".


@dataclass
class Project:
    packages: str
    programs: Sequence[Program]
    prepare: str = ""  # Fills the project's folder.


def at(code_and_file: str, *lines: int) -> list[str]:
    return [f"{code_and_file}:{line}" for line in lines]


ZLIB = "zlib/{adler32,crc32,deflate,inf{late,fast,trees},trees,zutil}.c -Izlib -DHAVE_UNISTD_H"
DEMANGLERS = "{cplus-dem,{cp,d,rust}-demangle,safe-ctype,x{malloc,exit,strdup,memdup}}.c"
HEADERS = "-DHAVE_{STDLIB,STRING,LIMITS,UNISTD,ALLOCA}_H"
OCAML = """runtime/{main,interp,misc,stacks,fix_code,startup_{aux,byt},freelist,{major,minor}_gc,\
memory,alloc,roots_byt,globroots,fail_byt,signals{,_byt},printexc,backtrace{,_byt},compare,ints,\
eventlog,floats,str,array,io,extern,intern,hash,sys,meta,parsing,gc_ctrl,md5,obj,lexing,callback,\
debugger,weak,compact,finalise,custom,dynlink,afl,unix,bigarray,memprof,domain,skiplist,codefrag,\
prims}.c -Iruntime -D_FILE_OFFSET_BITS=64 -DCAML_NAME_SPACE -DCAMLDLLIMPORT= \
-fno-strict-aliasing -fwrapv"""
GTEST = "$GTEST/src/gtest{_main,-all}.cc -I$GTEST -I$GTEST/include"
JSON = "$DOC/libjsmn-dev/examples/library.json"

C = [
    Project(
        "binutils-source zlib1g-dev",
        [
            Program(
                "minigzip",
                f"zlib/test/minigzip.c zlib/gz{{close,lib,read,write}}.c {ZLIB}",
                "-9 -c $TEXT/GPL-3",
            ),
            Program(
                "miniunz",
                f"zlib/contrib/minizip/{{miniunz,unzip,ioapi}}.c {ZLIB}",
                "-o texts.zip",
            ),
            Program(
                "enough",
                "$DOC/zlib1g-dev/examples/enough.c",
                "40 6 12",
                # It formats twice from one va_list.
                mistakes=[
                    "vararg-mismatch enough.c:395",
                    "vararg-mismatch enough.c:399",
                    "uninitialized-load enough.c:218",
                ],
            ),
            Program(
                "test-demangle",
                f"libiberty/testsuite/test-demangle.c libiberty/{DEMANGLERS} -Iinclude {HEADERS}",
                stdin="libiberty/testsuite/demangle-expected",
            ),
        ],
        """unpack /usr/src/binutils/binutils-*.tar.xz '*/zlib' '*/libiberty' '*/include'
        python3 -m zipfile -c texts.zip $TEXT""",
    ),
    Project(
        "linux-source-6.1",
        [
            Program(
                "unifdef",
                "scripts/unifdef.c",
                "-k -D__KERNEL__ -U__GNUC__ scripts/dtc/util.h",
                # It adds 1 to a null pointer, and passes on the unset value of an unknown macro.
                mistakes=[
                    "broken-flag unifdef.c:652",
                    *at("uninitialized-load unifdef.c", 905, 937, 941),
                ],
            ),
            Program("gen_init_cpio", "usr/gen_init_cpio.c", "-t 1000000000 usr/default_cpio_list"),
            Program("kallsyms", "scripts/kallsyms.c", "--all-symbols --base-relative map"),
            Program("ihex2fw", "tools/firmware/ihex2fw.c", "-j text.hex -"),
        ],
        r"""unpack /usr/src/linux-source-6.1.tar.xz '*/'{scripts,usr,tools/firmware}
        grep -oE '\w{5,}' scripts/unifdef.c | LC_ALL=C sort -u | sed '1i _text' |
          awk '{ printf "%016x T %s\n", 16 * NR, $0 }' > map
        objcopy -I binary -O ihex $TEXT/BSD text.hex""",
    ),
    Project(
        "glibc-source",
        [
            Program("zic", "timezone/zic.c", "-v -d zones timezone/antarctica timezone/etcetera"),
            Program(
                "zdump", "timezone/zdump.c -DUSE_LTZ=0", "-V -c 2020,2024 EST5EDT,M3.2.0,M11.1.0"
            ),
        ],
        """unpack /usr/src/glibc/glibc-*.tar.xz '*/timezone'
        printf '#define %s ""\\n' PKGVERSION TZVERSION REPORT_BUGS_TO > timezone/version.h""",
    ),
    Project(
        "ocaml-source",
        [
            Program(
                "ocamlrun",
                OCAML,
                "boot/ocamllex -o lexer.ml lex/lexer.mll",
                mistakes=[
                    # Tag_val indexes by `-sizeof(value)`, which is unsigned and so wraps.
                    *at("broken-flag array.c", 84, 117, 176, 221, 334, 395, 530),
                    *at("broken-flag compare.c", 132, 153, 179, 180),
                    *at("broken-flag interp.c", 792, 832),
                    "broken-flag hash.c:215",
                    "broken-flag obj.c:165",
                    "broken-flag parsing.c:169",
                    # It points one word beyond the end of the stack.
                    "broken-flag stacks.c:39",
                    # It passes integers to two primitives that take pointers.
                    *at("call-type-mismatch interp.c", 944, 951),
                ],
            ),
            Program(
                "ocamlyacc",
                "yacc/main.c yacc/[!mw]*.c yacc/{mkpar,warshall}.c -Iruntime",
                "-v testsuite/tools/parsecmm.mly",
                # Three arrays are indexed from `ntokens`, through pointers to before their start.
                mistakes=[
                    *at("broken-flag closure.c", 85, 89, 153, 203),
                    *at("broken-flag lalr.c", 208, 209, 224, 231, 232, 236, 238, 239),
                    *at("broken-flag lalr.c", 254, 260, 275, 276),
                    *at("broken-flag output.c", 204, 343, 344, 381, 382),
                ],
            ),
        ],
        """tar -xOf /usr/src/ocaml-source-*.tar --wildcards '*.orig.tar.gz' | unpack - -z
        ./configure --disable-shared
        make -C runtime prims.c build_config.h caml/{opnames,jumptbl,version}.h
        make -C yacc version.h""",
    ),
    Project(
        "duktape-dev libjsmn-dev cthreadpool-dev libstb-dev libxxhash-dev",
        [
            Program(
                "duktape",
                "$REAL/duktape_main.c /usr/share/duktape/duktape.c -I/usr/share/duktape",
                "$REAL/script.js",
                # docs/measurements.md describes the three kinds.
                mistakes=[
                    "broken-flag duk_api_stack.c:875",
                    "wrong-provenance duk_api_stack.c:809",
                    "broken-tbaa duk_api_stack.c:2186",
                    "broken-tbaa duk_api_stack.c:3411",
                    "broken-tbaa duk_heap_markandsweep.c:190",
                    "broken-tbaa duk_heap_markandsweep.c:201",
                    "broken-tbaa duk_heap_refcount.c:626",
                ],
            ),
            Program("jsondump", "examples/jsondump.c", stdin=JSON),
            Program(
                "thpool",
                "$DRIVERS/thpool.c /usr/share/cthreadpool/thpool.c -I/usr/include/cthreadpool",
                # It polls volatile counters, and so frees the pool with no order after its workers.
                mistakes=at("data-race thpool.c", 214, 228, 241, 346, 380, 479, 493, 509, 511),
            ),
            Program("stb-jpeg", "$DRIVERS/jpeg.c"),
            Program("xxhash", "$DRIVERS/xxhash.c -mavx2", stdin="$TEXT/GPL-3"),
        ],
        "cp -r $DOC/libjsmn-dev/examples /usr/include/jsmn.h .",
    ),
]

CPP = [
    Project(
        "googletest doctest-dev",
        [
            Program(
                "gtest-samples",
                f"{GTEST} $GTEST/samples/sample{{{{1,2,4}}{{,_unittest}},6_unittest}}.cc",
                "--gtest_print_time=0 --gtest_filter='*-*.Zero'",
            ),
            Program(
                "gtest-port",
                f"{GTEST} $GTEST/test/googletest-port-test.cc",
                "--gtest_print_time=0 --gtest_filter='RE*:Thread*:Capture*-*DeathTest*'",
            ),
            Program(
                "doctest",
                "$DOC/doctest-dev/examples/all_features/"
                "{main,assertion_macros,asserts_used_outside_of_tests,logging,"
                "stringification,subcases}.cpp",
            ),
        ],
    ),
    Project(
        "rapidjson-dev rapidjson-doc tao-json-dev tao-json-examples tao-pegtl-dev "
        "nlohmann-json3-dev libtomlplusplus-dev libjsmn-dev",
        [
            Program(
                "schemavalidator",
                "rapidjson/schemavalidator/schemavalidator.cpp -fdelayed-template-parsing "
                "-DRAPIDJSON_SCHEMA_USE_INTERNALREGEX=0",
                "schema.json",
                JSON,
                # Stack::Reserve adds to a null pointer, and GenericPointer::CopyFromRaw moves
                # pointers by the distance between two blocks.
                mistakes=[
                    "broken-flag schemavalidator.cpp:29",
                    "broken-flag schemavalidator.cpp:42",
                ],
            ),
            Program(
                "rapidjson-tutorial",
                "rapidjson/tutorial/tutorial.cpp -fdelayed-template-parsing "
                "-DRAPIDJSON_SSE42 -msse4.2",
                # The same, and SkipWhitespace_SIMD loads 16 bytes across the end of the text.
                mistakes=["broken-flag tutorial.cpp:28", "out-of-bounds tutorial.cpp:28"],
            ),
            Program("tao-json", "$DOC/tao-json-examples/examples/json_to_pretty_json.cpp", JSON),
            Program("nlohmann-readme", "$DOC/nlohmann-json3-dev/examples/README.cpp"),
            Program(
                "toml-to-json",
                "toml/toml_to_json_transcoder.cpp",
                "toml/benchmark_data.toml",
                # parse_integer steps to before its array, in `while (--end >= msd)`.
                mistakes=["broken-flag toml_to_json_transcoder.cpp:26"],
            ),
        ],
        """ln -s $DOC/rapidjson-doc/examples rapidjson
        ln -s $DOC/libtomlplusplus-dev/examples toml
        echo '{"properties": {"name": {"pattern": "^[a-z]+$"},
          "description": {"pattern": "(XML|YAML) parser"}}}' > schema.json""",
    ),
    Project(
        "libcli11-dev libcli11-doc libtclap-dev libcxxopts-dev",
        [
            Program("cli11", "$DOC/libcli11-dev/examples/validators.cpp", "-v 5 -f $TEXT/BSD"),
            Program(
                "tclap",
                "$DOC/libtclap-dev/examples/test3.cpp",
                "--stringTest=one -i=2 -i=3 -f=0.5 -B four five six",
            ),
            Program("cxxopts", "$DRIVERS/cxxopts.cpp", "-vr 2.5 --sizes=1,0x20,-3"),
        ],
    ),
    Project(
        "libasio-dev libasio-doc libthread-pool-dev libcuckoo-dev",
        [
            Program("asio-pipeline", "executors/pipeline.cpp", stdin="$TEXT/GPL-2"),
            Program("asio-scheduler", "executors/priority_scheduler.cpp"),
            Program(
                "asio-coroutines",
                "$DRIVERS/coroutines.cpp -std=c++20 -DASIO_HAS_{CO_AWAIT,STD_COROUTINE}",
            ),
            Program("thread-pool", "$DRIVERS/thread_pool.cpp", "$TEXT/{BSD,GPL-2,GPL-3,MPL-2.0}"),
            Program("libcuckoo", "$DOC/libcuckoo-dev/examples/nested_table.cc"),
        ],
        "ln -s $DOC/libasio-dev/examples/cpp14/executors .",
    ),
]

RUST = [
    Project(
        "librust-json-dev librust-base64-dev",
        [
            Program(
                "json-tests",
                "$CRATES/json-0*/tests/parse.rs --test --edition=2018 --extern=json -L.",
                "--test-threads=1",
            ),
            Program("base64-tables", "$CRATES/base64-0*/examples/make_tables.rs --edition=2018"),
        ],
        "crate json 2018",
    ),
    Project(
        "librust-xml-rs-dev librust-roxmltree-dev",
        [
            Program("xml-analyze", "$CRATES/xml-rs-0*/src/analyze.rs -L.", "list.xml"),
            Program(
                "roxmltree",
                "$CRATES/roxmltree-0*/examples/ast.rs --edition=2018 --extern=roxmltree -L.",
                "list.xml",
            ),
        ],
        """crate xml-rs 2015
        crate xmlparser 2018 --cfg='feature="std"'
        crate roxmltree 2018 --cfg='feature="std"' --extern=xmlparser
        echo '<l xmlns:a="u">' '<a:e n="'{1..200}'">x &amp; y<!--z--></a:e>' '</l>' > list.xml""",
    ),
    Project(
        "librust-pulldown-cmark-dev librust-getopts-dev librust-threadpool-dev",
        [
            Program(
                "pulldown-cmark",
                "$CRATES/pulldown-cmark-0*/src/main.rs --edition=2021 "
                "--extern={pulldown_cmark,getopts=libgetopts.rlib} -L.",
                "--enable-tables --enable-smart-punctuation",
                "$CRATES/pulldown-cmark-0*/README.md",
            ),
            Program("threadpool", "$DRIVERS/threadpool.rs --edition=2021 --extern=threadpool -L."),
        ],
        """crate bitflags 2018
        crate memchr 2018 --cfg='feature="std"'
        crate unicase 2015 --cfg=__unicase__{iter_cmp,default_hasher,const_fns,core_and_alloc}
        crate unicode-width 2015
        crate getopts 2015 --extern=unicode_width=libunicode_width.rlib
        crate pulldown-cmark 2021 --extern={bitflags,memchr=libmemchr.rlib,unicase}
        crate libc 2015 --cfg=libc_{priv_mod_use,union,const_size_of,align,core_cvoid}
        crate num_cpus 2015 --extern=libc=liblibc.rlib
        crate threadpool 2015""",
    ),
]
PROJECTS = C + CPP + RUST


def shell(text: str, folder: Path) -> str:
    variables = {**os.environ, "REAL": str(Path(__file__).resolve().parent / "real")}
    command = ["bash", "-c", PRELUDE + text]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{text}\nfailed:\n{done.stderr[-2000:]}")
    return done.stdout


def words(text: str, folder: Path) -> list[str]:
    return shell(f'for word in {text}; do echo "$word"; done', folder).splitlines()


def build(program: Program, first: str, folder: Path) -> None:
    if first.endswith(".rs"):
        compiler = "rustc --cap-lints=allow"
    else:
        compiler = f"{CLANG} -w -O0 -lm" + ("" if first.endswith(".c") else " --driver-mode=g++")
    shell(f"{compiler} {program.sources} -o native", folder)


def steady(output: bytes) -> bytes:
    """Rust's test harness cannot be told to leave out the time."""
    return re.sub(rb"finished in [\d.]+s", b"", output)


def judge(program: Program, folder: Path, irwhy: str, seconds: int) -> tuple[bool, str]:
    sources, arguments = words(program.sources, folder), words(program.arguments, folder)
    (stdin,) = words(program.stdin, folder)
    files = [each for each in arguments if (folder / each).is_file()]

    def run(command: list[str], native: bool = False) -> subprocess.CompletedProcess[bytes]:
        empty: dict[str, str] = {}  # As irwhy's is for the program.
        with open(folder / stdin) as given:
            return subprocess.run(
                command,
                executable="./native" if native else None,
                env=empty if native else None,
                cwd=folder,
                stdin=given,
                capture_output=True,
                timeout=seconds,
            )

    def interpret(form: str) -> subprocess.CompletedProcess[bytes]:
        flags = ["--keep-going", f"--format={form}", *(f"--file={each}" for each in files)]
        return run([irwhy, "run", *flags, *sources, "--", *arguments])

    # irwhy goes first, so that it does not see the files that the native run leaves.
    try:
        done = interpret("json")
        if not done.stdout:
            return False, f"stops: irwhy ends with status {done.returncode} and no report"
        report = json.loads(done.stdout)
        stdout = report.get("stdout", "").encode()
        if "\ufffd".encode() in stdout:  # JSON cannot hold these bytes.
            stdout = interpret("text").stdout
    except subprocess.TimeoutExpired:
        return False, f"stops: no end in {seconds} s"
    build(program, sources[0], folder)
    native = run([sources[0], *arguments], native=True)

    findings = report.get("findings", [report.get("error")])
    places = [(each["code"], each.get("location", {})) for each in findings if "count" in each]
    found = {f"{code} {Path(at.get('file', '')).name}:{at.get('line')}" for code, at in places}
    unexpected = sorted(found - set(program.mistakes))
    listed = f"; unexpected: {', '.join(unexpected)}" if unexpected else ""
    if "status" not in report:
        why = [each["message"] for each in findings if "count" not in each] or [report["summary"]]
        return False, f"stops: {why[0].splitlines()[0]}{listed}"
    pairs = {
        "status": (report["status"], native.returncode),
        "stdout": (steady(stdout), steady(native.stdout)),
        "stderr": (report["stderr"], native.stderr.decode(errors="replace")),
    }
    if differing := [name for name, (ours, theirs) in pairs.items() if ours != theirs]:
        return False, f"differs in {' and '.join(differing)}{listed}"
    expected = f"; {len(found)} expected findings" if found else ""
    return not unexpected, f"same output and status{listed or expected}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--irwhy", default="build/bin/irwhy")
    parser.add_argument("--timeout", type=int, default=60, help="seconds for each run")
    parser.add_argument("--packages", action="store_true", help="print the Debian packages")
    parser.add_argument("names", nargs="*", help="the programs to run (default: all)")
    options = parser.parse_args()
    known = [program.name for project in PROJECTS for program in project.programs]
    names = set(options.names or known)
    if not names <= set(known):
        parser.error(f"the programs are {' '.join(known)}")
    projects = [each for each in PROJECTS if names & {program.name for program in each.programs}]
    packages = sorted({name for project in projects for name in project.packages.split()})
    if options.packages:
        print(*packages)
        return 0
    if subprocess.run(["dpkg", "--status", *packages], capture_output=True).returncode != 0:
        sys.exit(f"first: apt-get install --no-install-recommends {' '.join(packages)}")

    irwhy = os.path.abspath(options.irwhy)
    right = 0
    for project in projects:
        with tempfile.TemporaryDirectory() as folder:
            shell(project.prepare, Path(folder))
            for program in (each for each in project.programs if each.name in names):
                met, outcome = judge(program, Path(folder), irwhy, options.timeout)
                print(f"{'ok' if met else 'MISS':4} {program.name:18} {outcome}", flush=True)
                right += met
    print(f"{right} of {len(names)} ({right / len(names):.0%}) run to the end with native output")
    return 0 if right >= BAR * len(names) else 1


if __name__ == "__main__":
    sys.exit(main())
