#!/usr/bin/env python3
"""Measures the CPU time and peak memory of compiling C to assembly at -O2: against Clang for the
MSP430 on Csmith's programs, and on a function and a program as they grow."""

import argparse
import contextlib
import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

import csmith
import loops
from campaign import BUILD
from formulas import Formulas
from generated import INT, LONG, UNSIGNED, Dice, make_program
from toolchain import Unusable


def cost(compiler, source):
    """CPU seconds and megabytes."""
    with tempfile.TemporaryDirectory(prefix="compile-time-") as work:
        (Path(work) / "prog.c").write_text(source)
        child = subprocess.Popen([*compiler, "-w", "-O2", "-S", "prog.c"], cwd=work)
        _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        sys.exit(f"{compiler[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def least_cost(compiler, source):
    return min(cost(compiler, source) for _ in range(5))


def csmith_sources(cache):
    for seed in itertools.count(1):
        with contextlib.suppress(Unusable):
            yield csmith.make(seed, cache).source


def long_function(statements):
    """Assignments, branches, loops and calls."""
    dice, types = Dice(1), [INT, UNSIGNED, LONG]
    variables = [(f"v{i}", types[i % 3]) for i in range(30)]
    formulas, lines = Formulas(dice, types, variables), []
    for _ in range(statements):
        target = dice.choice(variables)[0]
        step = f"{target} += {formulas.leaf(False)} {dice.choice('+-*&|^')} {formulas.leaf(False)};"
        lines.append(dice.pick(step, step, step, f"if {formulas.condition(0)} {step}", f"{target} ^= g();",
                               f"for (int i = 0; i < n; i++) {target} += a[i];"))
    declared = [f"{type_.name} {name} = g();" if i % 2 else "" for i, (name, type_) in enumerate(variables)]
    shared = [f"{type_.name} {name};" for name, type_ in variables[::2]]
    return "\n".join(["int g(void);", *shared, "void f(int *a, int n) {", *declared, *lines, "}"])


def long_program(cases):
    return make_program(1, loops.draw_case, cases).source


def long_switch(cases):
    arms = (f"case {3 * i}: g({i}); x += {i * 7 % 1001}; break;" for i in range(cases))
    return "\n".join(["void g(int);", "int f(int x) {", "switch (x) {", *arms, "}", "return x;", "}"])


def many_loops(count):
    """Every second one has a branch."""
    lines = (f"for (int i = 0; i < n; i++) {f'if (a[i] > {i})' * (i % 2)} total += a[i] ^ {i};"
             for i in range(count))
    return "\n".join(["int total;", "void f(int *a, int n) {", *lines, "}"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=40, help="Csmith programs (40)")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="as for a campaign")
    parser.add_argument("--bin", type=Path, default=BUILD / "bin", metavar="DIR")
    args = parser.parse_args()
    ours = [args.bin.resolve() / "c2xx-cc"]
    pairs = [(cost(ours, source)[0], cost(csmith.CLANG, source)[0])
             for source in itertools.islice(csmith_sources(args.cache), args.count)]
    seconds, clang_seconds = map(sum, zip(*pairs))
    print(f"{args.count} Csmith programs: {seconds:.2f} s, Clang {clang_seconds:.2f} s, "
          f"ratio {seconds / clang_seconds:.2f}", flush=True)
    for make, unit, size in ((long_function, "statements in a function", 200), (long_program, "cases of `loops`", 10),
                             (long_switch, "cases in a switch", 600), (many_loops, "loops in a function", 100)):
        for count in (size, 10 * size):
            print("{} {}: {:.2f} s, {:.0f} MB".format(count, unit, *least_cost(ours, make(count))), flush=True)


if __name__ == "__main__":
    main()
