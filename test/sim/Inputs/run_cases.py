"""Runs a table of single instructions on the simulator, through its debugger.

Usage: run_cases.py TABLE SCRATCH_FOLDER [ISA_DEF]

A row is `code | state before | changes | cycles`, with ` / ` between instructions. States are
`name=hex`: registers, `[address]` for data, `[p:address]` for program and `[io:address]` for ports.
Whatever a row does not name starts as START has it, and must not change. `code=` puts the
instructions in `saram` or `external` memory instead of flash. `next` is the address after them.
Cycles are a formula in the wait states p, d and io, and n, which is also the count of `RPT #n-1`.
With ISA_DEF, every form of the instruction set must have a row.
"""

import os
import re
import subprocess
import sys

WAITS = {"p": 2, "d": 3, "io": 5, "n": 7}
REGISTERS = ["acc", "p", "t", "arp", "arb", "dp", "pm", "c", "tc", "ov", "ovm", "sxm", "intm"]
REGISTERS += ["cnf", "xf"] + [f"{name}{i}" for name in ("ar", "stack") for i in range(8)]
MEMORY = [f"[{address:x}]" for address in [0x60, *range(0x300, 0x306)]]
START = dict.fromkeys(REGISTERS + MEMORY, 0) | {"dp": 6}
ORIGINS = {"flash": 0x100, "saram": 0x8000, "external": 0x9000}
PREAMBLE = """
	.global waits
	.sect "table"  ; at program address 7000h
	.word 2, 3, 0FFFBh, 7
waits:	OUT 0,0FFFFh
	.sect "flash"
	NOP
	.sect "saram"
	NOP
	.sect "external"
	NOP
"""
PORTS = "port 0x10 0x1234\nport 0x11 0x5678\n"


def read_rows(path):
    for number, line in enumerate(open(path), 1):
        if "|" in line and not line.startswith(("#", "RUN")):
            code, before, after, cycles = (field.strip() for field in line.split("|"))
            before, after = (dict(x.split("=") for x in s.split()) for s in (before, after))
            code = code.replace("#n-1", f"#{WAITS['n'] - 1}").split(" / ")
            yield number, code, before.pop("code", "flash"), before, after, cycles


def build(rows):
    with open("cases.asm", "w") as out:
        out.write(PREAMBLE)
        for number, code, place, *_ in rows:
            out.write(f'\t.sect "{place}"\n\t.global case{number}, next{number}\ncase{number}:\n')
            out.writelines(f"\t{instruction}\n" for instruction in code)
            out.write(f"next{number}:\n\tNOP\n\tNOP\n")
    sections = ORIGINS | {"table": 0x7000}
    with open("cases.cmd", "w") as out:
        out.write("MEMORY { PAGE 0: P: o=0x100, l=0xF000 }\nSECTIONS {\n")
        out.writelines(f"{name}: load = {at:#x} PAGE 0\n" for name, at in sections.items())
        out.write("}\n")
    subprocess.run(["c2xx-as", "cases.asm", "-o", "cases.obj"], check=True)
    subprocess.run(["c2xx-ld", "cases.obj", "cases.cmd", "-o", "cases.out"], check=True)


def show(name):
    space, _, address = name.strip("[]").rpartition(":")
    if not name.startswith("["):
        return f"info registers {name}"
    return f"x/x{space[:1].upper()} 0x{address}"


def commands_for(number, code, before, names):
    yield f"set $pc = case{number}"
    for name, value in before.items():
        yield f"set {'*0x' + name[1:-1] if name[0] == '[' else '$' + name} = {value}"
    yield f"echo ==\\n\nprint/x &next{number}\nx/xP $pc\nprint/x $cycles"
    yield f"stepi {sum(not instruction.startswith('RPT') for instruction in code)}"
    yield "print/x $cycles"
    yield from map(show, names)


def run(cases):
    with open("cases.gdb", "w") as out:
        out.write("set $pc = waits\nset $dp = 6\n")
        out.write(f"set *0x300 = {WAITS['p'] | WAITS['d'] << 3 | WAITS['io'] << 6}\nstepi\n")
        for number, code, before, names in cases:
            out.writelines(line + "\n" for line in commands_for(number, code, before, names))
    open("cases.stim", "w").write(PORTS)
    command = ["c2xx-sim", "-q", "--watchdog=off", "--stimulus=cases.stim", "--batch"]
    output = subprocess.check_output(command + ["-x", "cases.gdb", "cases.out"], text=True)
    for block in output.split("==\n")[1:]:
        lines = [line for line in block.splitlines() if not line.startswith("=>")]
        yield [int(re.findall(r"\s0x([0-9a-f]+)", line)[-1], 16) for line in lines]


def missing_forms(isa_def, first_words):
    rows = re.findall(r'^ISA_FORM\((\w+), +"\w+", +(\w+), +(\w+)', open(isa_def).read(), re.M)
    forms = [(name, int(opcode, 16), operands != "NONE") for name, opcode, operands in rows]
    seen = {
        max(opcode for _, opcode, varies in forms if opcode == word or (varies and opcode < word))
        for word in first_words
    }
    return [name for name, opcode, _ in forms if opcode not in seen]


def main(table, scratch, isa_def=None):
    rows = list(read_rows(table))
    os.makedirs(scratch, exist_ok=True)
    os.chdir(scratch)
    build(rows)
    cases = []
    for number, code, _, before, after, _ in rows:
        before = START | {name: int(value, 16) for name, value in before.items()}
        cases.append((number, code, before, list(before | {"pc": 0} | after)))
    results = list(run(cases))
    faults = [] if len(results) == len(rows) > 0 else ["not every row has run"]
    for row, (number, code, before, names), result in zip(rows, cases, results):
        following, _, started, ended, *values = result
        after = {k: following if v == "next" else int(v, 16) for k, v in row[4].items()}
        wanted = before | {"pc": following} | after | {"cycles": eval(row[5], dict(WAITS))}
        got = dict(zip(names, values)) | {"cycles": ended - started}
        for name in wanted:
            if got[name] != wanted[name]:
                faults.append(f"{table}:{number}: {code}: {name} is {got[name]:x}, not {wanted[name]:x}")
    if isa_def:
        faults += [f"no row for {name}" for name in missing_forms(isa_def, [r[1] for r in results])]
    sys.exit("\n".join(faults) or None)


main(*sys.argv[1:])
