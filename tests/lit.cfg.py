"""The lit suite. tests/CMakeLists.txt passes the parameters."""

import glob
import os
import platform
import shlex
import shutil
import sys

import lit.formats

here = os.path.dirname(__file__)
config.name = "irwhy"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ll", ".rs", ".test"]
config.excludes = ["plugin"]
config.test_source_root = here
config.test_exec_root = lit_config.params["scratch"]
config.environment["PATH"] = os.pathsep.join(
    [
        os.path.dirname(lit_config.params["irwhy"]),
        lit_config.params["llvm_tools"],
        os.environ["PATH"],
    ]
)
if "IRWHY_RECORD" in os.environ:
    config.environment["IRWHY_RECORD"] = "1"


def script(name):
    return shlex.join([sys.executable, os.path.join(here, "tools", name)])


config.substitutions += [
    ("%planted", "-load-pass-plugin " + shlex.quote(lit_config.params["plugin"])),
    ("%cmake", shlex.quote(lit_config.params["cmake"])),
    ("%build", shlex.quote(os.path.dirname(config.test_exec_root))),
    ("%first-core", str(min(os.sched_getaffinity(0)))),
    ("%advice", script("advice.py")),
    ("%browser", script("browser.py")),
    ("%faulty-llc", shlex.quote(os.path.join(here, "tools", "faulty-llc"))),
    ("%flags", script("flags.py")),
    ("%golden", script("golden.py")),
    ("%limits", script("limits.py")),
    ("%markers", script("markers.py")),
    ("%members", script("members.py")),
    ("%random-structs", script("random_structs.py")),
    ("%struct-abi", script("struct_abi.py")),
    ("%threads", script("threads.py")),
    ("%triage", script("triage.py")),
    ("%lit", shlex.join([sys.executable, sys.argv[0]])),
    ("%pages", script("pages.py")),
    ("%pairs", script("pairs.py")),
    ("%races", script("races.py")),
    ("%rules", script("rules.py")),
    ("%stops", script("stops.py")),
    ("%terminal", script("terminal.py")),
    ("%exits", script("exits.py")),
    ("%emit-ir", "clang -w -O1 -Xclang -disable-llvm-passes -S -emit-llvm"),
]

if shutil.which("csmith") and os.path.exists("/usr/include/csmith/csmith.h"):
    config.available_features.add("csmith")
if lit_config.params.get("sanitized") == "1":
    config.available_features.add("sanitized")
if shutil.which("chromium"):
    config.available_features.add("chromium")
config.available_features |= set(filter(shutil.which, ["cargo", "rustc", "zig"]))
# rustup's programs find their toolchain by these.
for name in {"HOME", "CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"} & set(os.environ):
    config.environment[name] = os.environ[name]
if platform.machine() == "x86_64":
    config.available_features.add("x86-64")
if shutil.which("qemu-aarch64") and len(glob.glob("/usr/lib/gcc-cross/*64-linux-gnu")) >= 2:
    config.available_features.add("qemu")
if shutil.which("opt-14"):
    config.available_features.add("opt-14")
with open("/proc/cpuinfo") as processor:
    config.available_features |= {"avx2", "bmi2", "aes"} & set(processor.read().split())
