#!/usr/bin/env python3
"""Measures placement on the benchmarks, and prints the tables of docs/placement.md.

Each program is compiled once and profiled without placement. It is then linked in each way and run
on the simulator, where it must give its right result.
"""

import argparse
import json
import statistics
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True

from measure import BENCHMARKS, Failure, call, find_benchmarks

CONTROLLER = BENCHMARKS / "controller"
MANUAL = BENCHMARKS.parent / "docs" / "placement.md"
SIZES_WORDS = (128, 256, 512, 1024, 2048, 2560)
METHODS = {
    "first fit": ("--spm=static", "--spm-method=first-fit"),
    "greedy": ("--spm=static", "--spm-method=greedy"),
    "static ILP": ("--spm=static",),
    "overlay": ("--spm=overlay",),
}


@dataclass(frozen=True)
class Program:
    name: str
    sources: tuple[Path, ...]
    link_options: tuple[str, ...] = ()
    stimulus: str = ""


@dataclass(frozen=True)
class Run:
    cycles: int  # in which the CPU was not idle
    energy_nj: float
    predicted_cycles_saved: int
    gap: float


@dataclass(frozen=True)
class Results:
    name: str
    unplaced: Run
    by_size: dict[tuple[int, str], Run]
    profiled: Run
    estimated: Run
    overlaid: Run
    single_chip_gain: float | None  # None if the program does not fit the chip


def controller() -> Program:
    sources = (*sorted(CONTROLLER.glob("*.c")), CONTROLLER / "port.asm")
    scenarios = (CONTROLLER / "scenarios" / f"{name}.stim" for name in ("mains", "normal_load"))
    return Program("controller", sources, ("--stack=128",), "".join(map(Path.read_text, scenarios)))


def find_programs() -> list[Program]:
    programs = [Program(b.name, tuple(b.sources)) for b in find_benchmarks()]
    programs += [Program(f"phases/{p.stem}", (p,)) for p in sorted(BENCHMARKS.glob("phases/*.c"))]
    return [*programs, controller()]


class Bench:
    """One program, compiled into a scratch folder."""

    def __init__(self, tools: Path, level: str, program: Program, folder: Path) -> None:
        self.compiler = (str(tools / "c2xx-cc"), level, *program.link_options)
        self.simulator = (str(tools / "c2xx-sim"), "--quiet", "--stimulus=a.stim", "--serial=none")
        self.folder = folder
        self.objects = [f"{number}.obj" for number in range(len(program.sources))]
        (folder / "a.stim").write_text(program.stimulus)
        for source, target in zip(program.sources, self.objects):
            call(folder, *self.compiler, "-c", source, "-o", target)

    def run(self, *options: str, device: str = "ezdsp2407", profile: bool = False) -> Run:
        link = (f"--device={device}", *options, "--spm-report=report.json")
        call(self.folder, *self.compiler, *link, *self.objects, "-o", "a.out")
        recording = ["--profile=a.prof"] if profile else []
        call(self.folder, *self.simulator, "--stats=stats.json", *recording, "a.out")
        stats = json.loads((self.folder / "stats.json").read_text())
        report = json.loads((self.folder / "report.json").read_text())
        busy_cycles = stats["cycles"] - stats["idle_cycles"]
        saved = report["predicted_cycles_saved"]
        return Run(busy_cycles, stats["energy_nj"], saved, report["gap"])


def single_chip_gain(bench: Bench) -> float | None:
    try:
        unplaced = bench.run("--spm=off", device="lf2407a", profile=True)
    except Failure as failure:
        if "does not fit" in str(failure):
            return None
        raise
    placed = bench.run("--spm=static", "--profile-use=a.prof", device="lf2407a")
    return 1 - placed.cycles / unplaced.cycles


def measure(tools: Path, level: str, program: Program) -> Results:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(tools, level, program, Path(folder))
        use = "--profile-use=a.prof"
        chip_gain = single_chip_gain(bench)
        unplaced = bench.run("--spm=off", profile=True)
        by_size = {
            (size, method): bench.run(*options, use, f"--spm-size={size}")
            for size in SIZES_WORDS
            for method, options in METHODS.items()
        }
        profiled, estimated = bench.run("--spm=static", use), bench.run("--spm=static")
        overlaid = bench.run("--spm=overlay", use)
        return Results(program.name, unplaced, by_size, profiled, estimated, overlaid, chip_gain)


def table(heading: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    for row in [heading, ["---", *["--:"] * (len(heading) - 1)], *rows]:
        yield f"| {' | '.join(row)} |"
    yield ""


def size_row(all_results: list[Results], size: int) -> list[str]:
    row = [f"{size:,}", "100 / 100"]
    for method in METHODS:
        pairs = [(results.by_size[size, method], results.unplaced) for results in all_results]
        cycles = statistics.geometric_mean(run.cycles / base.cycles for run, base in pairs)
        energy = statistics.geometric_mean(run.energy_nj / base.energy_nj for run, base in pairs)
        row.append(f"{100 * cycles:.1f} / {100 * energy:.1f}")
    return row


def saving(results: Results, run: Run) -> int:
    return results.unplaced.cycles - run.cycles


def estimate_share(results: Results) -> float:
    return saving(results, results.estimated) / saving(results, results.profiled)


def prediction_error(results: Results) -> float:
    return abs(results.profiled.predicted_cycles_saved / saving(results, results.profiled) - 1)


def program_row(results: Results) -> list[str]:
    static = results.profiled
    return [
        results.name,
        f"{results.unplaced.cycles:,}",
        f"{static.cycles:,}",
        f"{prediction_error(results):.2%}",
        f"{estimate_share(results):.1%}",
        f"{1 - results.overlaid.cycles / static.cycles:.1%}",
        "too large" if results.single_chip_gain is None else f"{results.single_chip_gain:.2%}",
    ]


def findings(all_results: list[Results]) -> Iterator[str]:
    behind_greedy, overlay_slower = [], []
    static_gap, overlay_gap = 0.0, 0.0
    for results in all_results:
        static_gap = max(static_gap, results.profiled.gap)
        overlay_gap = max(overlay_gap, results.overlaid.gap)
        for size in SIZES_WORDS:
            greedy, static, overlay = (results.by_size[size, method] for method in [*METHODS][1:])
            where = f"{results.name} at {size}"
            static_gap, overlay_gap = max(static_gap, static.gap), max(overlay_gap, overlay.gap)
            behind_greedy += [where] * (static.cycles > greedy.cycles)
            overlay_slower += [where] * (overlay.cycles > static.cycles)
    mean_share = statistics.mean(map(estimate_share, all_results))
    worst = max(all_results, key=prediction_error)
    yield f"- Largest error of prediction: {prediction_error(worst):.2%}, on {worst.name}."
    yield f"- Saving without a profile: {mean_share:.1%} of that with one, as a mean."
    yield f"- Largest gap to the proved bound: {static_gap:.3%} static, {overlay_gap:.3%} overlaid."
    yield f"- Static ILP behind greedy: {', '.join(behind_greedy) or 'nowhere'}."
    yield f"- Overlay slower than static ILP: {', '.join(overlay_slower) or 'nowhere'}."


def report(all_results: list[Results]) -> Iterator[str]:
    yield from table(["words", "none", *METHODS], (size_row(all_results, s) for s in SIZES_WORDS))
    heading = ["program", "cycles unplaced", "static ILP", "error of prediction"]
    heading += ["saving without profile", "overlay gains", "gain on lf2407a"]
    shown = (results for results in all_results if not results.name.startswith("kernels/"))
    yield from table(heading, map(program_row, shown))
    yield from findings(all_results)


def record(text: str) -> None:
    head, begin, rest = MANUAL.read_text().partition("<!-- begin tables -->\n")
    _, end, tail = rest.partition("<!-- end tables -->\n")
    MANUAL.write_text(f"{head}{begin}{text}\n{end}{tail}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[""], help="parts of the names to measure")
    parser.add_argument("--tools", type=Path, default=BENCHMARKS.parent / "build" / "bin")
    parser.add_argument("-O", dest="level", default="2", help="optimization level (default: 2)")
    parser.add_argument("-j", dest="jobs", type=int, default=2, help="programs at a time")
    parser.add_argument("--record", action="store_true", help="also rewrite the manual's tables")
    arguments = parser.parse_args()
    if arguments.record and (arguments.names != [""] or arguments.level != "2"):
        parser.error("the manual's tables are of all programs, at -O2")
    tools, level = arguments.tools.resolve(), f"-O{arguments.level}"
    programs = [p for p in find_programs() if any(part in p.name for part in arguments.names)]
    if not programs:
        parser.error("there is no such program")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        all_results = list(pool.map(lambda program: measure(tools, level, program), programs))
    text = "\n".join(report(all_results))
    print(text)
    if arguments.record:
        record(text)


if __name__ == "__main__":
    try:
        main()
    except (Failure, OSError) as error:
        sys.exit(f"placement.py: error: {error}")
