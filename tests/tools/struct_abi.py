"""usage: struct_abi.py TRIPLE

Makes random signatures with structs in them, in C and as IR with first-class aggregates.

Where `irwhy check` warns, the signature that it advises must be the one that clang writes. Where it
does not and TRIPLE is the host's, a native call from the IR to the C must pass every member.
"""

import json
import platform
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

COUNT = 300
C_NAMES = {
    "i8": "char",
    "i16": "short",
    "i32": "int",
    "i64": "long long",
    "ptr": "void *",
    "float": "float",
    "double": "double",
}

triple = sys.argv[1]
draw = random.Random(1)


def run(*words):
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def one(scalar):
    return {"ptr": "inttoptr (i64 1 to ptr)", "float": "1.0", "double": "1.0"}.get(scalar, "1")


class Case:
    """A function that takes some scalars and then a struct, or else returns that struct."""

    def __init__(self, number):
        self.name = f"f{number}"
        self.type = f"%struct.{self.name}"
        kinds = draw.sample(sorted(C_NAMES), draw.randint(1, 3))
        self.members = draw.choices(kinds, k=draw.choice([1, 2, 2, 2, 3, 3, 4, 5, 9]))
        self.returns = draw.random() < 0.4
        # irwhy counts registers only for System V.
        most = 12 if "x86_64" in triple and "linux" in triple else 2
        scalars = draw.choice([["i64"], ["i64", "double"]])
        self.before = draw.choices(scalars, k=draw.randint(0, most))

    def in_c(self):
        members = "".join(f"{C_NAMES[each]} m{at};" for at, each in enumerate(self.members))
        struct = f"struct {self.name}"
        before = [f"{C_NAMES[each]} p{at}" for at, each in enumerate(self.before)]
        ones = [f"({C_NAMES[each]})1" for each in self.members]
        if self.returns:
            body = f"return ({struct}){{{', '.join(ones)}}};"
            return f"{struct} {{{members}}}; {struct} {self.name}({', '.join(before)}) {{{body}}}"
        body = " && ".join(f"s.m{at} == {each}" for at, each in enumerate(ones))
        parameters = ", ".join([*before, f"{struct} s"])
        return f"{struct} {{{members}}}; int {self.name}({parameters}) {{ return {body}; }}"

    def in_ir(self):
        """Its declaration, and a function that returns whether a call to it works."""
        types = self.before + ([] if self.returns else [self.type])
        arguments = [f"{each} zeroinitializer" for each in self.before]
        result = self.type if self.returns else "i32"
        if self.returns:
            body = ["%ok0 = add i1 1, 0"]
            for at, each in enumerate(self.members):
                compare = "fcmp oeq" if each in ("float", "double") else "icmp eq"
                body += [
                    f"%m{at} = extractvalue {self.type} %r, {at}",
                    f"%is{at} = {compare} {each} %m{at}, {one(each)}",
                    f"%ok{at + 1} = and i1 %ok{at}, %is{at}",
                ]
            body += [f"%ok = zext i1 %ok{len(self.members)} to i32", "ret i32 %ok"]
        else:
            ones = ", ".join(f"{each} {one(each)}" for each in self.members)
            arguments.append(f"{self.type} {{ {ones} }}")
            body = ["ret i32 %r"]
        return "\n".join(
            [
                f"{self.type} = type {{ {', '.join(self.members)} }}",
                f"declare {result} @{self.name}({', '.join(types)})",
                f"define i32 @call_{self.name}() {{",
                f"%r = call {result} @{self.name}({', '.join(arguments)})",
                *body,
                "}",
            ]
        )


def signatures(ir):
    """By name, without the attributes that do not say where a value goes."""
    ir = re.sub(r" (dso_local|noundef|noalias|writable|dead_on_\w+|alignstack\(\d+\))", "", ir)
    ir = re.sub(r" %\d+(?=[,)])", "", ir)
    found = re.finditer(r"^define (.* @(\w+)\(.*\)) ", ir, re.M)
    return {each[2]: each[1] for each in found}


cases = [Case(number) for number in range(COUNT)]
with tempfile.TemporaryDirectory() as folder:
    c, ir, main, program = (Path(folder, name) for name in ("c.c", "ir.ll", "main.c", "program"))
    c.write_text("\n".join(case.in_c() for case in cases))
    ir.write_text(f'target triple = "{triple}"\n' + "\n".join(case.in_ir() for case in cases))
    clangs = signatures(run("clang", f"--target={triple}", "-w", "-S", "-emit-llvm", "-o-", c))

    advised = {}
    # A report holds only so many findings.
    for start in range(0, COUNT, 100):
        some = Path(folder, "some.ll")
        bodies = "\n".join(case.in_ir() for case in cases[start : start + 100])
        some.write_text(f'target triple = "{triple}"\n{bodies}')
        for finding in json.loads(run("irwhy", "check", "--format=json", some))["findings"]:
            signature = finding["help"].split("`")[1]
            advised[signature.split("@")[1].split("(")[0]] = signature
    assert COUNT / 4 < len(advised) < COUNT, len(advised)
    wrong = [f"{own}, not {clangs[name]}" for name, own in advised.items() if own != clangs[name]]

    if triple == f"{platform.machine()}-pc-{platform.system().lower()}-gnu":
        silent = [case.name for case in cases if case.name not in advised]
        calls = "".join(f'int call_{n}(void); if (!call_{n}()) puts("{n}");' for n in silent)
        main.write_text(f"int puts(const char *); int main(void) {{ {calls} }}")
        run("clang", "-w", c, ir, main, "-o", program)
        wrong += [f"{name} does not work, and has no warning" for name in run(program).split()]
sys.exit("\n".join(wrong) or None)
