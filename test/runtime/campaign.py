#!/usr/bin/env python3
"""Runs the runtime's helpers and math functions on the simulator, against models on the host.

    campaign.py BIN_DIR [--cases N] [--seed N] [--storm] [NAME...]    check; prints one line each
    campaign.py BIN_DIR --table [NAME...]                             words, cycles and errors
    campaign.py BIN_DIR --update PAGE [NAME...]                       renews those rows of a page
    campaign.py BIN_DIR --together NAME...                            the words of all in one program

A NAME is a routine, or a group: integer, float, ti or math. Besides its result, each call must leave
the stack and the registers as its convention says.
"""

import argparse
import functools
import itertools
import random
import re
import struct
import subprocess
import sys
import tempfile
from collections import namedtuple
from pathlib import Path

from routines import NOTHING, ROUTINES
from tables import publish

HARNESS = Path(__file__).parent / "Inputs" / "harness.asm"
STACK_WORDS = 10
CALL_AND_RETURN_CYCLES = 8
DEFAULT_CASES = {"integer": 2000, "float": 2000, "ti": 2000, "math": 20000}
BATCH = 50000
REQUEST = struct.Struct(f"<HI{STACK_WORDS}H")
REPLY = struct.Struct("<IHIQI8H")
REGISTERS = (0, 2, 3, 4, 5, 6, 7)
PAGE_BITS = 0x01FF

Reply = namedtuple("Reply", "acc stack_after stack buffer cycles registers")


class Program:
    """The harness, linked with one routine, and with any `others` that it does not call."""

    def __init__(self, bin_dir, folder, routine, others=()):
        self.bin_dir, self.folder, self.routine = bin_dir, folder, routine
        convention = routine.convention
        (folder / "call.asm").write_text(
            f" .global {routine.name}\n .asg {routine.name},ROUTINE\n"
            f"PUSHED .set {convention.pushed}\nPOINTER .set {convention.pointer}\n"
            f' .include "{HARNESS.resolve()}"\n'
        )
        self.tool("c2xx-as", "call.asm", "-o", "call.obj")
        wanted = [word for other in others for word in ("-u", other.name)]
        self.tool("c2xx-ld", "--device=flat", "-c", *wanted, "call.obj", "-o", "call.out", "-m", "call.map")

    def tool(self, name, *arguments):
        subprocess.run([self.bin_dir / name, *arguments], cwd=self.folder, check=True)

    def words(self):
        """Of code and tables from the library."""
        rows = r"([0-9a-f]{8}) +rts2xx\.lib : \S+ \(\.text"
        return sum(int(n, 16) for n in re.findall(rows, (self.folder / "call.map").read_text()))

    def run(self, cases, options=()):
        with open(self.folder / "in", "wb") as requests:
            for number, case in enumerate(cases):
                acc, words = self.routine.convention.place(*case)
                padding = [0] * (STACK_WORDS - len(words))
                requests.write(REQUEST.pack(number & 1, acc, *words, *padding))
        self.tool("c2xx-sim", "--files=.", f"--max-cycles={10**6 * len(cases)}", *options, "call.out")
        rows = REPLY.iter_unpack((self.folder / "out").read_bytes())
        replies = [Reply(*row[:5], row[5:]) for row in rows]
        assert len(replies) == len(cases)
        return replies


def broken_convention(convention, reply):
    """What a call did that it must not, or None."""
    if reply.stack_after != convention.stack_after:
        return f"left {reply.stack_after} words on the stack"
    for number, value in zip(REGISTERS, reply.registers):
        if value != 0xA000 + number and (convention.is_helper or number in (0, 6, 7)):
            return f"changed AR{number}"
    if convention.is_helper and reply.registers[-1] & PAGE_BITS:
        return "changed DP"
    return None


def check(program, cases, options):
    """Prints a line about the routine. Returns whether it was right every time."""
    routine, count, wrong, worst = program.routine, 0, 0, 0.0
    while batch := list(itertools.islice(cases, BATCH)):
        count += len(batch)
        for case, reply in zip(batch, program.run(batch, options)):
            result = routine.convention.take(reply)
            error = routine.error(result, case)
            worst = max(worst, error)
            problem = broken_convention(routine.convention, reply)
            if problem or error > routine.tolerance:
                wrong += 1
                if wrong <= 5:
                    operands = ", ".join(f"{operand:#x}" for operand in case)
                    print(f"{routine.name}({operands}): {problem or f'wrong result {result:#x}'}")
    accuracy = f", largest error {worst:.2f} ulp" if routine.tolerance else ""
    print(f"{routine.name}: {count} cases, {wrong} wrong{accuracy}", flush=True)
    return wrong == 0


def table_row(program, empty, cases):
    """`empty` is the words and cycles of the harness alone."""
    routine, (empty_words, empty_cycles) = program.routine, empty

    def cycles(replies):
        # The harness takes the same time whether it sets SXM or not.
        return [r.cycles - empty_cycles + CALL_AND_RETURN_CYCLES for r in replies]

    rng = random.Random(1)
    usual = cycles(program.run([routine.operands.usual(rng) for _ in range(200)]))
    replies = program.run(cases)
    cells = [f"`{routine.name.removeprefix('_')}`", program.words() - empty_words,
             round(sum(usual) / len(usual)), max(usual + cycles(replies))]  # fmt: skip
    if routine.group == "math":
        error = max(map(routine.error, map(routine.convention.take, replies), cases))
        cells.append(f"{error:.2f}" if error else 0)
    return f"| {' | '.join(map(str, cells))} |"


def cases_of(routine, args):
    rng, edges = random.Random(args.seed), routine.operands.edges
    count = DEFAULT_CASES[routine.group] if args.cases is None else args.cases
    if args.storm:
        edges = rng.sample(edges, min(len(edges), count))
    return itertools.chain(edges, (routine.operands.any(rng) for _ in range(count)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bin_dir", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--cases", type=int, help="random ones, besides the edges")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--storm", action="store_true", help="with every check of the simulator")
    parser.add_argument("--table", action="store_true")
    parser.add_argument("--together", action="store_true")
    parser.add_argument("--update", type=Path, metavar="PAGE")
    args = parser.parse_intermixed_args()
    chosen = [r for r in ROUTINES if not args.names or {r.group, r.name, r.name[1:]} & {*args.names}]
    if not chosen:
        parser.error("no routine has such a name")

    with tempfile.TemporaryDirectory() as scratch:
        link = functools.partial(Program, args.bin_dir.resolve(), Path(scratch))
        if args.together:
            print(link(NOTHING, chosen).words() - link(NOTHING).words())
            return 0
        if not args.table and not args.update:
            options = ["--check=all" if args.storm else "--check=corners,loop-bounds"]
            results = [check(link(routine), cases_of(routine, args), options) for routine in chosen]
            return 0 if all(results) else 1
        nothing = link(NOTHING)
        empty = nothing.words(), nothing.run([()])[0].cycles
        rows = [table_row(link(routine), empty, list(cases_of(routine, args))) for routine in chosen]
    errors = " Largest error |" if any(routine.group == "math" for routine in chosen) else ""
    publish("| Routine | Words | Usual cycles | Most seen |" + errors, rows, args.update)
    return 0


if __name__ == "__main__":
    sys.exit(main())
