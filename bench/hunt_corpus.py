"""Compiles real C, C++ and Rust to unoptimized bitcode, in which to look for wrong verdicts.

Usage: python3 bench/hunt_corpus.py [--jobs N] [--debug-info] [--target TRIPLE] FOLDER

It writes LANGUAGE-PROJECT-FILE.bc, and downloads nothing. It needs clang-22, llvm-22, make, a
rustc whose LLVM is no newer than 22, and the Debian packages that `--packages` prints.
With `--debug-info`, the source that it unpacks stays in FOLDER/source, for irwhy to quote.
For another target it leaves out Rust, and needs Debian's libstdc++-12-dev-ARCH-cross.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent / "real"
REGISTRY = Path("/usr/share/cargo/registry")
MOST_PER_FILE = 1500
LEAST_FUNCTIONS = {"c": 8000, "cpp": 14000, "rust": 10000}


def tool(name: str) -> str:
    return shutil.which(f"{name}-22") or name


CLANG = [tool("clang"), "-w", "-O2", "-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]
RUSTC = ["rustc", "--crate-type=lib", "--cap-lints=allow", "--emit=llvm-bc,metadata"]
RUSTC += ["-Copt-level=2", "-Cno-prepopulate-passes", "-Ccodegen-units=1"]

STB = ["c_lexer", "divide", "ds", "dxt", "hexwave", "image", "image_resize", "image_write"]
STB += ["include", "perlin", "rect_pack", "sprintf", "truetype", "vorbis"]

# Each has its edition, its features and its dependencies, which come before it.
CRATES: dict[str, tuple[int, list[str], list[str]]] = {
    "memchr": (2018, ["std"], []),
    "aho-corasick": (2018, ["std"], ["memchr"]),
    "adler": (2015, ["std"], []),
    "miniz_oxide": (2018, ["with-alloc"], ["adler"]),
    "base64": (2018, ["std"], []),
    "bytes": (2018, ["std"], []),
    "glob": (2015, [], []),
    "httparse": (2018, ["std"], []),
    "humantime": (2018, [], []),
    "json": (2018, [], []),
    "libm": (2018, [], []),
    "regex-syntax": (2018, [], []),
    "rustc-demangle": (2015, [], []),
    "ryu": (2015, [], []),
    "semver": (2018, ["std"], []),
    "unicode-segmentation": (2018, [], []),
    "xmlparser": (2018, ["std"], []),
    "roxmltree": (2018, ["std"], ["xmlparser"]),
    "xml-rs": (2015, [], []),
    "serde": (2015, ["std"], []),
    "unicode-ident": (2018, [], []),
    "proc-macro2": (2018, [], ["unicode_ident"]),
    "quote": (2018, [], ["proc_macro2"]),
    "syn": (
        2018,
        ["full", "parsing", "printing", "clone-impls", "fold"],
        ["unicode_ident", "proc_macro2", "quote"],
    ),
}

PACKAGES = ["binutils-source", "duktape-dev", "libcglm-dev", "libstb-dev", "libxxhash-dev"]
PACKAGES += ["doctest-dev", "googletest", "libcli11-dev", "libcxxopts-dev", "libfmt-dev"]
PACKAGES += ["libtomlplusplus-dev", "nlohmann-json3-dev", "rapidjson-dev"]
PACKAGES += [f"librust-{name.replace('_', '-')}-dev" for name in CRATES]

# A template has no code until something uses it.
RAPIDJSON = """
#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/schema.h>
using namespace rapidjson;
bool print_if_valid(const char *schema, const char *text, StringBuffer &out) {
  Document rules, read;
  SchemaDocument compiled(rules.Parse(schema));
  SchemaValidator validator(compiled);
  PrettyWriter<StringBuffer> writer(out);
  return read.Parse<kParseFullPrecisionFlag>(text).Accept(validator) && read.Accept(writer);
}
"""
CLI11 = """
#include <CLI/CLI.hpp>
int parse(int argc, char **argv, double &ratio) {
  CLI::App app;
  app.add_option("--ratio", ratio);
  CLI11_PARSE(app, argc, argv);
  return 0;
}
"""
CXXOPTS = """
#include <cxxopts.hpp>
std::string help_or_name(int argc, char **argv) {
  cxxopts::Options options("program");
  options.add_options()("n,name", "", cxxopts::value<std::string>())(
      "sizes", "", cxxopts::value<std::vector<int>>());
  auto given = options.parse(argc, argv);
  return given.count("name") ? given["name"].as<std::string>() : options.help();
}
"""


@dataclass
class Unit:
    """One run of clang. Its source is a file, or else text."""

    name: str
    source: Path | str
    flags: Sequence[str] = ()


def run(words: Sequence[str | Path], folder: Path | None = None, text: str = "") -> str:
    done = subprocess.run(words, cwd=folder, input=text, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, words))} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def binutils_units(scratch: Path) -> Iterator[Unit]:
    """zlib, libiberty and BFD. The last two need the headers that their builds make."""
    archive = max(Path("/usr/src/binutils").glob("binutils-*.tar.*"))
    run(["tar", "-xf", archive, "--strip-components=1", "--exclude=ld", "--exclude=gas"], scratch)
    for file in sorted((scratch / "zlib").glob("*.c")):
        yield Unit(f"c-zlib-{file.stem}", file, ["-DHAVE_UNISTD_H"])

    def configure(name: str) -> list[str]:
        run(["./configure", "--disable-nls", "--without-zstd", "CFLAGS=-O0"], scratch / name)
        return ["-DHAVE_CONFIG_H", *(f"-I{scratch / each}" for each in (name, "include", "zlib"))]

    flags = [*configure("libiberty"), "-D_GNU_SOURCE"]
    ask = "--eval=required:; @echo $(REQUIRED_OFILES:.o=.c)"
    for name in run(["make", "-s", ask, "required"], scratch / "libiberty").split():
        yield Unit(f"c-libiberty-{Path(name).stem}", scratch / "libiberty" / name, flags)

    flags = [*configure("bfd"), '-DDEBUGDIR="/usr/lib/debug"', '-DBINDIR="/bin"', '-DLIBDIR="/lib"']
    run(
        ["make", "bfd.h", "targmatch.h", "bfdver.h", "elf32-target.h", "elf64-target.h"],
        scratch / "bfd",
    )
    ask = "--eval=core:; @echo $(BFD32_LIBS_CFILES)"
    files = {scratch / "bfd" / n for n in run(["make", "-s", ask, "core"], scratch / "bfd").split()}
    for pattern in [
        "elf32-[a-r]*.c",
        "elf64-*.c",
        "elfxx-*.c",
        "elf-[a-r]*.c",
        "elf.c",
        "dwarf?.c",
    ]:
        files |= set((scratch / "bfd").glob(pattern))
    for file in sorted(files | {scratch / "bfd" / "elflink.c"}):
        yield Unit(f"c-bfd-{file.stem}", file, flags)


def clang_units(scratch: Path) -> Iterator[Unit]:
    yield Unit("c-duktape-duktape", Path("/usr/share/duktape/duktape.c"))
    for name in STB:
        macro = f"-DSTB_{name.upper()}_IMPLEMENTATION"
        yield Unit(f"c-stb-{name}", f"#include <stdlib.h>\n#include <stb/stb_{name}.h>", [macro])
    macros = ["-DXXH_STATIC_LINKING_ONLY", "-DXXH_IMPLEMENTATION"]
    yield Unit("c-xxhash-xxhash", "#include <xxhash.h>", macros)
    # Its functions are all static inline, and would be left out.
    emit_all = "#include <cglm/common.h>\n#undef CGLM_INLINE\n#define CGLM_INLINE\n"
    yield Unit("c-cglm-cglm", emit_all + "#include <cglm/cglm.h>")
    yield from binutils_units(scratch)

    yield Unit("cpp-json-edit", HERE / "edit_json.cpp")
    # A member that is never used does not compile.
    yield Unit("cpp-rapidjson-schema", RAPIDJSON, ["-fdelayed-template-parsing"])
    yield Unit("cpp-cxxopts-parse", CXXOPTS)
    yield Unit(
        "cpp-doctest-doctest", "#include <doctest/doctest.h>", ["-DDOCTEST_CONFIG_IMPLEMENT"]
    )
    macros = ["-DTOML_HEADER_ONLY=0", "-DTOML_IMPLEMENTATION"]
    yield Unit("cpp-tomlplusplus-toml", "#include <toml++/toml.h>", macros)
    yield Unit("cpp-cli11-parse", CLI11)
    yield Unit("cpp-fmt-format", "#include <fmt/format-inl.h>")
    gtest = Path("/usr/src/googletest/googletest")
    for name in ["gtest", "gtest-death-test", "gtest-port", "gtest-printers"]:
        flags = [f"-I{gtest}", f"-I{gtest / 'include'}"]
        yield Unit(f"cpp-googletest-{name}", gtest / "src" / f"{name}.cc", flags)


def compile_unit(scratch: Path, flags: Sequence[str], unit: Unit) -> Path:
    module = scratch / f"{unit.name}.bc"
    command = [*CLANG, *flags, *unit.flags, "-o", str(module)]
    command += ["-xc"] if unit.name.startswith("c-") else ["-xc++", "-std=c++17"]
    if isinstance(unit.source, Path):
        run([*command, unit.source.name], unit.source.parent)
    else:
        run([*command, "-"], text=unit.source)
    return module


def compile_crate(scratch: Path, flags: Sequence[str], name: str) -> Path:
    edition, features, dependencies = CRATES[name]
    crate = name.replace("-", "_")
    command = [*RUSTC, f"--edition={edition}", f"--crate-name={crate}", "--out-dir=.", "-L."]
    command += flags
    command += [f'--cfg=feature="{each}"' for each in features]
    command += [f"--extern={each}=lib{each}.rmeta" for each in dependencies]
    run([*command, max(REGISTRY.glob(f"{name}-[0-9]*/src/lib.rs"))], scratch)
    return (scratch / f"{crate}.bc").rename(scratch / f"rust-{crate}-lib.bc")


def functions_in(module: Path) -> list[str]:
    """Those that it defines, in order. glibc's inline bodies count as declarations."""
    text = run([tool("llvm-dis"), module, "-o", "-"])
    found = re.findall(r'^define (?!available_externally)[^@]*@("[^"]+"|[^(]+)', text, re.MULTILINE)
    return [name.strip('"') for name in found]


def save(module: Path, folder: Path) -> int:
    """Cuts a large module into runs of neighbouring functions, which often call each other."""
    names = functions_in(module)
    parts = -(-len(names) // MOST_PER_FILE)
    if parts == 1:
        shutil.copy(module, folder)
    for part in range(parts if parts > 1 else 0):
        chosen = names[part * len(names) // parts : (part + 1) * len(names) // parts]
        command = [tool("llvm-extract"), "--keep-const-init", *(f"--func={n}" for n in chosen)]
        run([*command, module, "-o", folder / f"{module.stem}.{part + 1}.bc"])
    return len(names)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--debug-info", action="store_true")
    parser.add_argument("--target", help="such as aarch64-linux-gnu")
    wanted = parser.add_mutually_exclusive_group(required=True)
    wanted.add_argument("--packages", action="store_true", help="print the Debian packages")
    wanted.add_argument("folder", nargs="?", type=Path)
    options = parser.parse_args()
    if options.packages:
        print(*PACKAGES)
        return 0
    if subprocess.run(["dpkg", "--status", *PACKAGES], capture_output=True).returncode != 0:
        sys.exit(f"first: apt-get install --no-install-recommends {' '.join(PACKAGES)}")
    options.folder.mkdir(parents=True, exist_ok=True)

    projects: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(options.jobs) as pool:
        scratch = options.folder.resolve() / "source" if options.debug_info else Path(name)
        scratch.mkdir(exist_ok=True)
        flags = ["-g"] if options.debug_info else []
        modules = [compile_crate(scratch, flags, crate) for crate in CRATES if not options.target]
        if options.target:
            flags += [f"--target={options.target}", "-idirafter", "/usr/include"]
        modules += pool.map(partial(compile_unit, scratch, flags), clang_units(scratch))
        for module in modules:
            projects["-".join(module.stem.split("-")[:2])] += save(module, options.folder)

    met = []
    for language, least in LEAST_FUNCTIONS.items():
        if language == "rust" and options.target:
            continue
        own = {key: count for key, count in projects.items() if key.startswith(f"{language}-")}
        print(f"{language}: {sum(own.values()):,} functions, of at least {least:,}")
        print(*(f"  {key}: {count:,}" for key, count in own.items()), sep="\n")
        met.append(sum(own.values()) >= least)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
