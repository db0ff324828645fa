#!/usr/bin/env python3
"""Compares the worst-case bounds of the benchmarks' functions with their longest simulated calls.

Usage: benchmarks.py OPTIONS OF c2xx-cc

It counts each function that a benchmark calls, the runtime's too, and fails if a bound is too low.
"""

import os
import statistics
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

from compare import Figure, measure

ROOT = Path(__file__).resolve().parents[2]
BENCHMARKS = ROOT / "benchmarks"
START_UP = ("_c_int0", "EXIT$$", "__c2xx_boot_table")


def figures_of(folder: Path, options: list[str]) -> list[Figure]:
    sources = [BENCHMARKS / "harness" / "harness.c", *sorted(folder.glob("*.c"))]
    if folder.parent.name == "control":
        sources += sorted(folder.parent.glob("*.c"))
    with tempfile.TemporaryDirectory() as work:
        figures = measure(f"{work}/prog", [*options, "-w", *map(str, sources)], ["--watchdog=off"])
    return [figure for figure in figures if figure.name not in START_UP]


def main() -> int:
    os.environ["PATH"] = f"{ROOT / 'build' / 'bin'}{os.pathsep}{os.environ['PATH']}"
    folders = [path for kind in ("programs", "kernels", "control") for path in (BENCHMARKS / kind).iterdir()]
    figures = [figure for path in sorted(folders) if path.is_dir() for figure in figures_of(path, sys.argv[1:])]
    ratios = [figure.bound / figure.measured for figure in figures if figure.bound and figure.measured]
    bounded = sum(figure.bound is not None for figure in figures)
    unsafe = [figure for figure in figures if figure.is_unsafe()]
    print(f"{bounded} of {len(figures)} have a bound, {statistics.geometric_mean(ratios):.3f} times the longest call")
    print(f"{len(unsafe)} too low", *unsafe, sep="\n")
    return bool(unsafe)


if __name__ == "__main__":
    sys.exit(main())
