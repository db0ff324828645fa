"""Builds a program, runs it, and compares its worst-case bounds with what the simulator measures.

Usage: compare.py [--tight NAME=RATIO]... [--sim=OPTION]... OUTPUT_PREFIX -- ARGUMENTS OF c2xx-cc

It fails if any bound is below a measurement, or that of a --tight function is missing or more than
RATIO times its longest call.
"""

import argparse
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Figure:
    name: str
    bound: int | None
    measured: int
    because: str = ""

    def is_unsafe(self) -> bool:
        return self.bound is not None and self.bound < self.measured


def figures_of(timing_path: Path, stats_path: Path) -> list[Figure]:
    """Those of the functions that were called, and of the interrupts that came."""
    timing, stats = json.loads(timing_path.read_text()), json.loads(stats_path.read_text())
    bounds = {(entry["name"], entry["address"]): entry for entry in timing["functions"]}
    figures = []
    for call in stats["functions"]:
        entry = bounds.get((call["name"], call["address"]))
        if entry and call["calls"]:
            figures.append(
                Figure(call["name"], entry["worst_cycles"], call["longest_call_cycles"], entry.get("because", ""))
            )
    if stats.get("longest_interrupts_off_cycles"):
        off = timing["longest_interrupts_off"]
        figures.append(Figure("(off)", off["cycles"], stats["longest_interrupts_off_cycles"], off.get("because", "")))
    latencies = {entry["level"]: entry for entry in timing["interrupts"] if "period_cycles" in entry}
    for interrupt in stats["interrupts"]:
        if entry := latencies.get(interrupt["level"]):
            name = f"(INT{interrupt['level']})"
            figures.append(Figure(name, entry["worst_latency_cycles"], interrupt["worst_latency_cycles"]))
    return figures


def measure(prefix: str, arguments: list[str], sim_options: list[str]) -> list[Figure]:
    timing, stats, image = Path(f"{prefix}.timing.json"), Path(f"{prefix}.stats.json"), f"{prefix}.out"
    build = ["c2xx-cc", *arguments, "-o", image, f"--timing-report={timing}"]
    subprocess.run(build, check=True, stderr=subprocess.PIPE, text=True)
    run = subprocess.run(
        ["c2xx-sim", image, "--check=loop-bounds", f"--stats={stats}", *sim_options],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if "stated bound" in run.stderr:
        raise RuntimeError(run.stderr)
    return figures_of(timing, stats)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tight", action="append", default=[])
    parser.add_argument("--sim", action="append", default=[])
    parser.add_argument("prefix")
    parser.add_argument("arguments", nargs="+")
    options = parser.parse_args()
    try:
        figures = measure(options.prefix, options.arguments, options.sim)
    except subprocess.CalledProcessError as error:
        sys.exit(error.stderr)
    faults = [f"{figure.name} is not bounded safely" for figure in figures if figure.is_unsafe()]
    for name, ratio in (tight.split("=") for tight in options.tight):
        if not any(f.name == name and f.bound is not None and f.bound <= float(ratio) * f.measured for f in figures):
            faults.append(f"{name} has no bound within {ratio} times its longest call")
    for figure in figures:
        print(figure.name, figure.bound, figure.measured, figure.because)
    print("\n".join(faults), file=sys.stderr, end="")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
