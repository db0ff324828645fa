#!/usr/bin/env python3
"""Measures what --profile-use gains. Each profile is from another seed than the measured run."""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

sys.dont_write_bytecode = True

from bench import FASTEST, select, table
from measure import BENCHMARKS, Benchmark, Failure, Figures, measure, train

UNITS = ("cycles", "words")


def compare(arguments: argparse.Namespace, benchmark: Benchmark) -> tuple[Figures, Figures]:
    """Without the profile, and with it."""
    tools, setting = arguments.tools.resolve(), arguments.setting
    with tempfile.TemporaryDirectory() as scratch:
        profile = Path(scratch) / "profile"
        train(tools, benchmark, arguments.trained_at or setting, profile)
        steered = measure(tools, benchmark, f"{setting} --profile-use={profile}")
    return measure(tools, benchmark, setting), steered


def report(results: dict[str, tuple[Figures, Figures]]) -> str:
    heading, columns = [""], [[*results, "geometric mean"]]
    for unit in UNITS:
        ratios = [steered[unit] / plain[unit] for plain, steered in results.values()]
        heading += [unit, "with profile", "ratio"]
        for side in 0, 1:
            columns.append([*(f"{pair[side][unit]:,}" for pair in results.values()), ""])
        columns.append([f"{ratio:.3f}" for ratio in (*ratios, geometric_mean(ratios))])
    return table(heading, map(list, zip(*columns)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", default=["programs"], help="as for bench.py; the programs by default")
    add("--setting", metavar="OPTIONS", default=FASTEST, help="of the measured builds")
    add("--trained-at", metavar="OPTIONS", help="of the profiled build, if they are others")
    add("--tools", type=Path, metavar="FOLDER", default=BENCHMARKS.parent / "build" / "bin",
        help="where c2xx-cc and c2xx-sim are")
    arguments = parser.parse_args()
    benchmarks = select(arguments.names)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        pairs = pool.map(lambda benchmark: compare(arguments, benchmark), benchmarks)
        print(report({benchmark.folder.name: pair for benchmark, pair in zip(benchmarks, pairs)}))


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as failure:
        sys.exit(f"profile_use: error: {failure}")
