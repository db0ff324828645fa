#!/usr/bin/env python3
"""Measures the benchmarks at each level and goal, in simulated cycles and words."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from statistics import geometric_mean

sys.dont_write_bytecode = True

from measure import BENCHMARKS, REFERENCES, SUITES, Benchmark, Failure, Figures
from measure import check_on_host, find_benchmarks, measure

FORMAT_VERSION = 1
MANUAL = BENCHMARKS.parent / "docs" / "benchmarks.md"
LEVELS = ("-O1", "-O2", "-O3", "-O4")
SETTINGS = ("-O0", *(f"{level} {goal}" for level in LEVELS for goal in ("-Otime", "-Ospace")))
FASTEST, DEFAULT, SMALLEST = HEADLINE = ("-O4 -Otime", "-O2 -Otime", "-O4 -Ospace")
FAST_REFERENCE, SMALL_REFERENCE = REFERENCES
TOLERANCE = 0.02

EXAMPLES = """examples:
  tools/dev bench
  tools/dev bench control --quick
  tools/dev bench fir biquad --setting='-O4 -Otime'
  tools/dev bench kernels --json=kernels.json
  tools/dev bench --record"""

Results = dict[str, dict[str, Figures]]  # by benchmark, then by setting


def measure_all(tools: Path, benchmarks: list[Benchmark], settings: list[str]) -> Results:
    jobs = [(b, s) for b in benchmarks for s in settings + list(REFERENCES) * b.has_reference]
    results: Results = {benchmark.name: {} for benchmark in benchmarks}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        measured = pool.map(lambda job: measure(tools, *job), jobs)
        for (benchmark, setting), figures in zip(jobs, measured):
            results[benchmark.name][setting] = figures
    return results


def suite(results: Results, name: str) -> Results:
    prefix = f"{name}/"
    return {key.removeprefix(prefix): row for key, row in results.items() if key.startswith(prefix)}


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    """Markdown that also lines up on a terminal."""
    lines = [heading, *rows]
    first, *widths = (max(3, *map(len, column)) for column in zip(*lines))
    lines.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    cells = ([line[0].ljust(first), *map(str.rjust, line[1:], widths)] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def figure_table(results: Results, settings: list[str], unit: str) -> str:
    rows = [[name, *(f"{row[s][unit]:,}" for s in settings)] for name, row in results.items()]
    means = (geometric_mean(row[s][unit] for row in results.values()) for s in settings)
    return table([unit, *settings], [*rows, ["geometric mean", *(f"{m:,.0f}" for m in means)]])


def level_table(results: Results, settings: list[str]) -> str:
    rows = []
    for name, unit in product(SUITES, ("cycles", "words")):
        if members := suite(results, name).values():
            means = (geometric_mean(row[s][unit] for row in members) for s in settings)
            rows.append([f"{name}: {unit}", *(f"{mean:,.0f}" for mean in means)])
    return table(["geometric mean", *settings], rows)


def ratios(results: Results, setting: str, base: str, unit: str) -> dict[str, float]:
    return {name: row[setting][unit] / row[base][unit] for name, row in results.items()}


def reference_table(results: Results, settings: list[str]) -> str:
    """Each setting is held against the reference that was written for its goal."""
    columns = [["", *results, "geometric mean"]]
    for unit, base, is_space in ("cycles", FAST_REFERENCE, False), ("words", SMALL_REFERENCE, True):
        compared = [setting for setting in settings if ("-Ospace" in setting) == is_space]
        if compared:
            references = (f"{row[base][unit]:,}" for row in results.values())
            columns.append([f"reference {unit}", *references, ""])
        for setting in compared:
            ratio = ratios(results, setting, base, unit)
            columns.append([setting, *(f"{r[setting][unit]:,}" for r in results.values()), ""])
            with_mean = [*ratio.values(), geometric_mean(ratio.values())]
            columns.append(["ratio", *(f"{value:.2f}" for value in with_mean)])
    heading, *rows = [list(line) for line in zip(*columns)]
    return table(heading, rows)


def summary(results: Results) -> str:
    against_references = [
        ("cycles", FASTEST, FAST_REFERENCE),
        ("cycles", DEFAULT, FAST_REFERENCE),
        ("words", SMALLEST, SMALL_REFERENCE),
        ("words", FASTEST, FAST_REFERENCE),
        ("cycles", SMALLEST, SMALL_REFERENCE),
    ]
    comparisons = [
        *((name, *each) for name in ("control", "kernels") for each in against_references),
        ("programs", "cycles", FASTEST, "-O0"),
        ("programs", "words", SMALLEST, "-O0"),
        ("programs", "cycles", "-O3 -Otime", "-O1 -Otime"),
        *(("programs", "cycles", f"{level} -Otime", f"{level} -Ospace") for level in LEVELS),
        *(("programs", "words", f"{level} -Ospace", f"{level} -Otime") for level in LEVELS),
    ]
    rows = []
    for name, unit, setting, base in comparisons:
        members = suite(results, name)
        if members and all(setting in row and base in row for row in members.values()):
            ratio = ratios(members, setting, base, unit)
            worst = max(ratio, key=ratio.__getitem__)
            mean = f"{geometric_mean(ratio.values()):.3f}"
            rows.append([f"{name}: {unit}", setting, base, mean, f"{ratio[worst]:.3f} {worst}"])
    return table(["ratio", "of", "to", "geometric mean", "worst"], rows) if rows else ""


def report(results: Results, settings: list[str]) -> dict[str, str]:
    """The tables, under the names of their places in the manual."""
    parts = {}
    compared = [setting for setting in HEADLINE if setting in settings] or settings
    for name in SUITES:
        members = suite(results, name)
        if members and name == "programs":
            tables = [figure_table(members, settings, unit) for unit in ("cycles", "words")]
            parts[name] = "\n\n".join(tables)
        elif members:
            parts[name] = reference_table(members, compared)
    if len(settings) > len(compared):
        parts["levels"] = level_table(results, settings)
    parts["summary"] = summary(results)
    return parts


def write_json(path: Path, results: Results) -> None:
    text = json.dumps({"version": FORMAT_VERSION, "benchmarks": results}, indent=1)
    one_line = re.sub(r'\{\s+("cycles": \d+,)\s+("words": \d+)\s+\}', r"{\1 \2}", text)
    path.write_text(one_line + "\n")


def read_json(path: Path) -> Results:
    try:
        stored = json.loads(path.read_text())
        if stored["version"] > FORMAT_VERSION:
            raise Failure(f"{path} has version {stored['version']}, newer than this script")
        return dict(stored["benchmarks"])
    except (ValueError, KeyError, TypeError) as error:
        raise Failure(f"{path} does not hold recorded figures: {error}") from None


def rewrite_manual(parts: dict[str, str]) -> None:
    text = MANUAL.read_text()
    for name, tables in parts.items():
        begin, end = f"<!-- begin {name} -->\n", f"<!-- end {name} -->\n"
        text = f"{text.partition(begin)[0]}{begin}{tables}\n{end}{text.partition(end)[2]}"
    MANUAL.write_text(text)


def regressions(results: Results, recorded: Results) -> Iterable[str]:
    for name, row in results.items():
        for setting, figures in row.items():
            before = recorded.get(name, {}).get(setting)
            if before is None:
                yield f"{name} at {setting}: nothing is recorded"
                continue
            for unit, now in figures.items():
                if now > before[unit] * (1 + TOLERANCE):
                    yield f"{name} at {setting}: {now} {unit}, up from {before[unit]}"


def parse_arguments() -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, epilog=EXAMPLES, formatter_class=layout)
    add = parser.add_argument
    add("names", nargs="*", help="only these suites, or benchmarks with this in their name")
    add("--setting", action="append", metavar="OPTIONS", help="only these compiler options")
    add("--quick", dest="setting", action="store_const", const=list(HEADLINE),
        help=f"only {', '.join(HEADLINE)}")
    add("--json", type=Path, metavar="FILE", help="also write the figures there")
    add("--check", action="store_true", help="fail if a figure is over 2%% above the recorded one")
    add("--record", action="store_true", help="rewrite the recorded figures and the manual")
    add("--recorded", type=Path, metavar="FILE", default=BENCHMARKS / "recorded.json",
        help="where the recorded figures are")
    add("--host", action="store_true", help="only check the expected results with the host's cc")
    add("--tools", type=Path, metavar="FOLDER", default=BENCHMARKS.parent / "build" / "bin",
        help="where c2xx-cc and c2xx-sim are")
    arguments = parser.parse_args()
    if arguments.record and (arguments.names or arguments.setting):
        parser.error("--record measures everything; leave out names, --setting and --quick")
    return arguments


def select(names: list[str]) -> list[Benchmark]:
    def matches(name: str, benchmark: Benchmark) -> bool:
        return name == benchmark.suite if name in SUITES else name in benchmark.name

    benchmarks = find_benchmarks()
    for name in names:
        if not any(matches(name, benchmark) for benchmark in benchmarks):
            raise Failure(f"no benchmark has '{name}' in its name")
    return [b for b in benchmarks if not names or any(matches(name, b) for name in names)]


def run(arguments: argparse.Namespace) -> None:
    benchmarks = select(arguments.names)
    if arguments.host:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(check_on_host, benchmarks))
        print(f"{len(benchmarks)} benchmarks give their expected results on the host")
        return
    settings = arguments.setting or list(SETTINGS)
    recorded = read_json(arguments.recorded) if arguments.check else None
    results = measure_all(arguments.tools.resolve(), benchmarks, settings)
    parts = report(results, settings)
    print(*(f"{name.capitalize()}\n\n{text}" for name, text in parts.items() if text), sep="\n\n")
    if arguments.json:
        write_json(arguments.json, results)
    if recorded is not None and (found := list(regressions(results, recorded))):
        advice = "if that is meant, record anew with: tools/dev bench --record"
        raise Failure("\n".join(["figures got worse", *found, advice]))
    if arguments.record:
        write_json(arguments.recorded, results)
        rewrite_manual(parts)


if __name__ == "__main__":
    try:
        run(parse_arguments())
    except (Failure, OSError) as failure:
        sys.exit(f"bench: error: {failure}")
