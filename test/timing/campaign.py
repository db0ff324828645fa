#!/usr/bin/env python3
"""Checks on random programs that no worst-case bound is below a simulated call.

The seeds take turns at the generators of test/campaign, the levels, the devices and the kinds of
placement. No oracle is needed: a program may compute anything, and need not end. A bound is for calls that return, so one that
takes the whole run is only listed.
"""

import argparse
import importlib
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
TESTS = Path(__file__).resolve().parent.parent
sys.path.append(str(TESTS / "campaign"))

from compare import Figure, measure
from toolchain import Unusable

FAMILIES = ["csmith", "loops", "csmith", "calls", "csmith", "firmware", "csmith"]
MAX_CYCLES = 3_000_000
LEVELS = ["-O0", "-O1", "-O2", "-O2 -Ospace", "-O3", "-O4", "-O4 -Ospace"]
TARGETS = ["flat", "lf2407a", "lf2407a --spm=static", "ezdsp2407 --spm=off", "ezdsp2407 --spm=static",
           "ezdsp2407 --spm=overlay --spm-size=256"]


def try_seed(seed: int, work: Path) -> list[Figure]:
    name, rng = FAMILIES[seed % len(FAMILIES)], random.Random(seed)
    family = importlib.import_module(name)
    source = work / "prog.c"
    source.write_text(family.generate(seed, work) if name == "csmith" else family.make(seed, None).source)
    target = rng.choice(TARGETS[3:] if name == "firmware" else TARGETS)
    options = f"{rng.choice(LEVELS)} --device={target} -w".split()
    figures = measure(str(work / "prog"), [*options, str(source)], ["--watchdog=off", f"--max-cycles={MAX_CYCLES}"])
    if hanging := [figure for figure in figures if figure.is_unsafe() and figure.measured > 0.9 * MAX_CYCLES]:
        print(f"seed {seed}: no return from {', '.join(figure.name for figure in hanging)}", flush=True)
        figures = [figure for figure in figures if figure not in hanging]
    if unsafe := [figure for figure in figures if figure.is_unsafe()]:
        source.replace(f"unsafe-{seed}.c")
        print(f"unsafe-{seed}.c {' '.join(options)}: {unsafe}", flush=True)
    return figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=1, help="the first seed (1)")
    parser.add_argument("--count", type=int, default=100, help="programs to run (100)")
    parser.add_argument("--bin", type=Path, default=TESTS.parent / "build" / "bin")
    options = parser.parse_args()
    os.environ["PATH"] = f"{options.bin.resolve()}{os.pathsep}{os.environ['PATH']}"
    seed, done, figures = options.first, 0, list[Figure]()
    while done < options.count:
        with tempfile.TemporaryDirectory() as work:
            try:
                figures += try_seed(seed, Path(work))
                done += 1
            except Unusable:
                pass
            except subprocess.CalledProcessError as error:
                if "does not fit" not in error.stderr:
                    print(f"seed {seed} is not built: {error.cmd[1:-4]}: {error.stderr}", end="", flush=True)
        seed += 1
    bounded, unsafe = (sum(f.bound is not None for f in figures), sum(f.is_unsafe() for f in figures))
    print(f"{done} programs, seeds {options.first} to {seed - 1}: {bounded} bounds for {len(figures)} figures, {unsafe} too low")
    return unsafe > 0


if __name__ == "__main__":
    sys.exit(main())
