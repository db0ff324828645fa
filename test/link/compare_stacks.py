"""Checks the map's stack bounds against the depths that the simulator measures.

Prints a line for each program, with bound and depth for main, each task and the hardware stack.
Fails if a bound is too low, or if no program could be compared.
"""

import argparse
import json
import pathlib
import re
import subprocess
import sys

ROW = re.compile(r"^(main|task|pointer) +(\S+) +\S+ +(\S+) +\S+ +(\S+)", re.MULTILINE)


def number(cell):
    return float("inf") if cell == "unbounded" else int(cell)


def measure(arguments, source):
    """Bound and depth by name, or nothing if the file is no program by itself."""
    image, link_map, stats = (arguments.folder / name for name in ("a.out", "a.map", "a.json"))
    build = ["c2xx-cc", "-w", *arguments.cc.split(), source, "-o", image, f"--map={link_map}"]
    if subprocess.run(build, capture_output=True).returncode:
        return {}
    run = ["c2xx-sim", "-q", "--max-cycles=50000000", *arguments.sim.split(), f"--stats={stats}"]
    subprocess.run([*run, image], capture_output=True, stdin=subprocess.DEVNULL)
    measured = json.loads(stats.read_text())
    depths = {task["name"]: task["stack_words"] for task in measured.get("tasks", [])}
    depths["_main"] = measured["stack_words"]
    rows = [row for row in ROW.findall(link_map.read_text()) if row[1] in depths]
    bounds = {name: number(words) for _, name, words, _ in rows}
    pairs = {name: (bounds[name], depth) for name, depth in sorted(depths.items())}
    pairs["levels"] = max(number(row[3]) for row in rows), measured["hardware_stack_levels"]
    return pairs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path, help="for scratch files")
    parser.add_argument("sources", nargs="+", help="each is a program")
    parser.add_argument("--cc", default="", help="options, and files that all programs have")
    parser.add_argument("--sim", default="", help="options of the simulator")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    compared = too_low = 0
    for source in arguments.sources:
        pairs = measure(arguments, source)
        is_low = any(bound < depth for bound, depth in pairs.values())
        compared += bool(pairs) and all(bound < float("inf") for bound, _ in pairs.values())
        too_low += is_low
        cells = (f"{name} {bound} >= {depth}" for name, (bound, depth) in pairs.items())
        print(f"{source}:", ", ".join(cells), "TOO LOW" if is_low else "")
    print(f"{compared} compared, {too_low} too low")
    return too_low > 0 or compared == 0


sys.exit(main())
