#!/usr/bin/env python3
"""Builds the controller at several settings, and runs each on a simulated 400 Hz supply."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True

from firmware import DEADLINES, FOLDER, TOOLS, Failure, Run, bounds, build, simulate, symbol
from scenarios import PHASES, check_measurements, normal_load, true_waves

MANUAL = FOLDER.parent.parent / "docs" / "controller.md"
SCENARIO = "normal_load"


class Setting(NamedTuple):
    options: str
    device: str = "ezdsp2407"
    assembly: bool = False


class Result(NamedTuple):
    words: int
    run: Run
    rms_error: float
    bounds: dict[str, int]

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
        return Result(words, run, check_measurements(SCENARIO, run), bounds(image))


def print_measurements(run: Run) -> None:
    time_ms, measured = max(run.measurements.items())
    waves = true_waves(SCENARIO, time_ms)
    print(f"The controller reports {measured.hertz} Hz, and these RMS volts and amperes:\n")
    print("channel ", *(f"{channel:5}" for channel in range(len(waves))))
    for title, values in (("true    ", [wave.rms for wave in waves]), ("reported", measured.rms)):
        volts, amperes = values[:PHASES], values[PHASES:]
        print(title, *(f"{rms:5.1f}" for rms in volts), *(f"{rms:5.2f}" for rms in amperes))


def table(results: dict[Setting, Result]) -> Iterator[str]:
    row = "{:10} {:25} {:9} {:>6} {:>12} {:>9} {:>10}".format
    yield row("device", "options", "DSP in", "words", "busy cycles", "CPU load", "RMS error")
    for setting, result in results.items():
        stats = result.run.stats
        busy_cycles = stats["cycles"] - stats["startup_cycles"] - stats["idle_cycles"]
        language = "assembly" if setting.assembly else "C"
        figures = (f"{result.words:,}", f"{busy_cycles:,}", f"{result.load_percent:.2f}%")
        yield row(setting.device, setting.options, language, *figures, f"{result.rms_error:.2%}")


def findings(results: dict[Setting, Result]) -> Iterator[str]:
    before, after = results[UNPLACED].load_percent, results[PLACED].load_percent
    verb = "lowers" if after < before else "does not lower"
    yield f"Placement {verb} the load at -O2 -Otime: {before:.2f}% without, {after:.2f}% with."
    for setting in WHOLE_PROGRAM:
        gap = results[setting].load_percent - results[setting._replace(assembly=True)].load_percent
        effect = f"{'costs' if gap > 0 else 'saves'} {abs(gap):.2f} points of load"
        yield f"At -O4 on {setting.device}, C in place of assembly {effect}."


def timing(setting: Setting, result: Result) -> Iterator[str]:
    """A task's call never returns, so the run has only a mean for it."""
    stats = result.run.stats
    functions = {function["name"]: function for function in stats["functions"]}
    row = "{:22} {:>10} {:>10} {:>13} {:>16}".format
    yield f"Cycles on {setting.device} at {setting.options}:"
    yield row("", "deadline", "bound", "longest call", "mean per period")
    for name, deadline in DEADLINES.items():
        measured = functions[symbol(name)]
        longest = "" if "@" in name else f"{measured['longest_call_cycles']:,}"
        mean = measured["inclusive_cycles"] * deadline // stats["cycles"]
        yield row(name, f"{deadline:,}", f"{result.bounds[name]:,}", longest, f"{mean:,}")


def record(report: str) -> None:
    head, begin, rest = MANUAL.read_text().partition("<!-- begin demo -->\n")
    _, end, tail = rest.partition("<!-- end demo -->\n")
    MANUAL.write_text(f"{head}{begin}```text\n{report}\n```\n{end}{tail}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, default=TOOLS, help="where c2xx-cc and c2xx-sim are")
    parser.add_argument("--record", action="store_true", help="also rewrite the manual's table")
    arguments = parser.parse_args()
    print("A power-distribution controller samples 16 AC channels on a preemptive kernel.")
    print(f"Building it {len(SETTINGS)} ways, and simulating each at 40 MHz...\n", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = dict(zip(SETTINGS, pool.map(partial(measure, arguments.tools), SETTINGS)))
    print_measurements(results[PLACED].run)
    lines = [*table(results), "", *findings(results), "", *timing(PLACED, results[PLACED])]
    report = "\n".join(lines)
    print(f"\n{report}")
    if arguments.record:
        record(report)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as error:
        sys.exit(f"demo: error: {error}")
