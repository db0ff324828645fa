#!/usr/bin/env python3
"""Builds the controller at several settings, and runs each on a simulated 400 Hz supply."""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True

from firmware import TOOLS, Failure, Run, build, simulate
from scenarios import check_measurements, normal_load, true_waves

SCENARIO = "normal_load"


class Setting(NamedTuple):
    options: str
    device: str = "ezdsp2407"
    assembly: bool = False


class Result(NamedTuple):
    words: int
    run: Run
    rms_error: float

    @property
    def load_percent(self) -> float:
        return 100 * float(self.run.stats["cpu_load"])


UNPLACED, PLACED = Setting("-O2 -Otime --spm=off"), Setting("-O2 -Otime --spm=static")
WHOLE_PROGRAM = [Setting("-O4 -Otime --spm=static"), Setting("-O4 -Otime --spm=static", "lf2407a")]
SETTINGS = [
    Setting("-O2 -Ospace --spm=off"),
    Setting("-O2 -Ospace --spm=static"),
    UNPLACED,
    PLACED,
    *(setting._replace(assembly=choice) for setting in WHOLE_PROGRAM for choice in (False, True)),
]


def measure(tools: Path, setting: Setting) -> Result:
    """Placement gets the profile of a run without it."""
    with tempfile.TemporaryDirectory() as scratch:
        image, profile = Path(scratch) / "controller.out", Path(scratch) / "profile"
        options = [*setting.options.split(), f"--device={setting.device}"]
        if "--spm=static" in options:
            build(tools, image, [*options, "--spm=off"], setting.assembly)
            simulate(tools, image, SCENARIO, f"--profile={profile}")
            options.append(f"--profile-use={profile}")
        words = build(tools, image, options, setting.assembly)
        run = simulate(tools, image, SCENARIO)
        normal_load(run)
        return Result(words, run, check_measurements(SCENARIO, run))


def print_measurements(run: Run) -> None:
    time_ms, measured = max(run.measurements.items())
    waves = true_waves(SCENARIO, time_ms)
    print(f"The controller reports {measured.hertz} Hz, and these RMS values:\n")
    print("channel ", *(f"{channel:5}" for channel in range(len(waves))))
    print("true    ", *(f"{wave.rms:#5.4g}"[:5] for wave in waves))
    print("reported", *(f"{rms:#5.4g}"[:5] for rms in measured.rms))


def print_table(results: dict[Setting, Result]) -> None:
    row = "{:10} {:25} {:9} {:>6} {:>12} {:>9} {:>10}".format
    print(row("device", "options", "DSP in", "words", "busy cycles", "CPU load", "RMS error"))
    for setting, result in results.items():
        stats = result.run.stats
        busy_cycles = stats["cycles"] - stats["startup_cycles"] - stats["idle_cycles"]
        language = "assembly" if setting.assembly else "C"
        figures = (f"{result.words:,}", f"{busy_cycles:,}", f"{result.load_percent:.2f}%")
        print(row(setting.device, setting.options, language, *figures, f"{result.rms_error:.2%}"))


def print_findings(results: dict[Setting, Result]) -> None:
    before, after = results[UNPLACED].load_percent, results[PLACED].load_percent
    print(f"Placement takes the load at -O2 -Otime from {before:.2f}% to {after:.2f}%.")
    for setting in WHOLE_PROGRAM:
        gap = results[setting].load_percent - results[setting._replace(assembly=True)].load_percent
        print(f"At -O4 on {setting.device}, C less assembly is {gap:+.2f} points of load.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, default=TOOLS, help="where c2xx-cc and c2xx-sim are")
    tools = parser.parse_args().tools
    print("A power-distribution controller samples 16 AC channels on a preemptive kernel.")
    print(f"Building it {len(SETTINGS)} ways, and simulating each at 40 MHz...\n", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = dict(zip(SETTINGS, pool.map(lambda setting: measure(tools, setting), SETTINGS)))
    print_measurements(results[PLACED].run)
    print()
    print_table(results)
    print()
    print_findings(results)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as error:
        sys.exit(f"demo: error: {error}")
