#!/usr/bin/env python3
"""Calls library functions from C, as a user does, and compares what they give with the host.

    library.py BIN_DIR [--cases N] [--storm] [--cc=OPTIONS] [NAME...]   check; prints one line each
    library.py BIN_DIR --table [NAME...]                                words, cycles and errors
    library.py BIN_DIR --update PAGE [NAME...]                          renews those rows of a page

A NAME is a function, or a group: q15, iq, control, signal or text.
"""

import argparse
import json
import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from fixed_uses import FIXED_USES
from tables import publish
from text_uses import TEXT_USES

USES = FIXED_USES + TEXT_USES
CODES = {"int": "h", "char": "h", "unsigned": "H", "long": "i", "unsigned long": "I", "float": "f"}
MEMBER = re.compile(r"([a-z ]+) \w+(?:\[(\d+)\])?")
USUAL_CASES = 200
CALL_CYCLES = 4

KERNEL = """
#include <c2xx/fixed.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((used)) struct {{ {use.inputs}; }} in;
__attribute__((used)) struct {{ {use.outputs}; }} out;
{use.state}
__attribute__((noinline, used)) void kernel(void) {{ {statement}; }}
"""
ALONE = "int main(void) { kernel(); return 0; }"
DRIVER = """
int main(void) {
  FILE *from = fopen("in", "rb"), *to = fopen("out", "wb");
  while (fread(&in, sizeof in, 1, from)) {
    kernel();
    fwrite(&out, sizeof out, 1, to);
  }
  return 0;
}
"""


def layout(members):
    fields = (MEMBER.fullmatch(member.strip()).groups("") for member in members.split(";"))
    return struct.Struct("<" + "".join(count + CODES[kind] for kind, count in fields))


class Bench:
    def __init__(self, args, folder):
        self.args, self.folder = args, folder

    def tool(self, name, *arguments):
        command = [self.args.bin_dir.resolve() / name, *arguments]
        return subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE).stdout

    def build(self, use, statement, main):
        (self.folder / "use.c").write_text(KERNEL.format(use=use, statement=statement) + main)
        self.tool("c2xx-cc", "--device=flat", *self.args.cc.split(), "use.c", "--map=map", "-o", "use.out")

    def words(self, use):
        """Of code and tables, beyond those of an empty function."""

        def text_words(statement):
            self.build(use, statement, ALONE)
            rows = re.findall(r"([0-9a-f]{8}) +(?:\S+ : )?\S+ \(\.text", (self.folder / "map").read_text())
            return sum(int(words, 16) for words in rows)

        return text_words(use.statement) - text_words('asm(" NOP")') + 1

    def run(self, use, cases, *options):
        (self.folder / "in").write_bytes(b"".join(layout(use.inputs).pack(*case) for case in cases))
        self.tool("c2xx-sim", "--files=.", f"--max-cycles={10**6 * (len(cases) + 1)}", *options, "use.out")
        results = list(layout(use.outputs).iter_unpack((self.folder / "out").read_bytes()))
        assert len(results) == len(cases)
        return results

    def largest_error(self, use):
        """Returns the number of cases, the error, and the case that has it."""
        rng, count = random.Random(self.args.seed), max(self.args.cases // use.weight, 2)
        edges = use.operands.edges
        if self.args.storm:
            edges = rng.sample(edges, min(len(edges), count))
        cases = [*edges, *(use.operands.any(rng) for _ in range(count))]
        self.build(use, use.statement, DRIVER)
        results = self.run(use, cases, "--check=all" if self.args.storm else "--check=corners,loop-bounds")
        return len(cases), *max(zip(use.errors(cases, results), cases, results))

    def cycles(self, use):
        """The mean for everyday operands, of the program that was built last."""
        rng = random.Random(1)
        cases = [use.operands.usual(rng) for _ in range(max(USUAL_CASES // use.weight, 2))]
        self.run(use, cases, "--stats=stats")
        functions = json.loads((self.folder / "stats").read_text())["functions"]
        timed = next(f for f in functions if f["name"] == (use.symbol or "_kernel"))
        return round(timed["inclusive_cycles"] / timed["calls"]) + CALL_CYCLES

    def check(self, use):
        count, error, case, result = self.largest_error(use)
        cycles = self.cycles(use)
        print(f"{use.name}: {count} cases, largest error {error:.2f}, {cycles} cycles", flush=True)
        if error > use.tolerance:
            print(f"{use.name}: wrong: {case[:8]} gives {result[:8]}")
        if use.most_cycles and not self.args.storm and cycles > use.most_cycles:
            print(f"{use.name}: slower than {use.most_cycles} cycles")
            return False
        return error <= use.tolerance

    def row(self, use):
        error = self.largest_error(use)[1]
        cycles = self.cycles(use)
        return f"| `{use.name}` | {self.words(use):,} | {cycles:,} | {error:.2f} |".replace(" 0.00 ", " 0 ")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bin_dir", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--cases", type=int, default=20000, help="random ones, besides the edges")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cc", default="-O4 -Otime", help="the compiler's options")
    parser.add_argument("--storm", action="store_true", help="with every check of the simulator")
    parser.add_argument("--table", action="store_true")
    parser.add_argument("--update", type=Path, metavar="PAGE")
    args = parser.parse_intermixed_args()
    chosen = [use for use in USES if not args.names or {use.group, use.name.split()[0]} & {*args.names}]
    if not chosen:
        parser.error("no function has such a name")

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        if not args.table and not args.update:
            return 0 if all([bench.check(use) for use in chosen]) else 1
        rows = [bench.row(use) for use in chosen if use.group != "unlisted"]
    publish("| Function | Words | Cycles | Largest error |", rows, args.update)
    return 0


if __name__ == "__main__":
    sys.exit(main())
