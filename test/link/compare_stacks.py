"""Checks the map's stack bounds against the depths that the simulator measures.

Usage: compare_stacks.py FOLDER "CC OPTIONS" FILE.c...
Prints a line for each program, and fails if a bound is too low or if none could be compared.
"""

import json
import pathlib
import re
import subprocess
import sys

MAIN_ROW = re.compile(r"^main +\S+ +\S+ +(\S+) +\S+ +(\S+)", re.MULTILINE)


def measure(folder, options, source):
    """Pairs of bound and depth for both stacks, or None if the file is no program by itself."""
    image, link_map, stats = (folder / name for name in ("a.out", "a.map", "a.json"))
    build = ["c2xx-cc", "-w", *options.split(), source, "-o", image, f"--map={link_map}"]
    if subprocess.run(build, capture_output=True).returncode:
        return None
    run = ["c2xx-sim", "-q", "--max-cycles=50000000", f"--stats={stats}", image]
    subprocess.run(run, capture_output=True, stdin=subprocess.DEVNULL)
    depths = json.loads(stats.read_text())
    bounds = MAIN_ROW.search(link_map.read_text()).groups()
    return list(zip(bounds, (depths["stack_words"], depths["hardware_stack_levels"])))


def main():
    folder = pathlib.Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    compared = too_low = 0
    for source in sys.argv[3:]:
        pairs = measure(folder, sys.argv[2], source)
        bounded = [(int(bound), depth) for bound, depth in pairs or [] if bound != "unbounded"]
        is_low = any(bound < depth for bound, depth in bounded)
        compared += len(bounded) == 2
        too_low += is_low
        print(source, pairs, "TOO LOW" if is_low else "")
    print(f"{compared} compared, {too_low} too low")
    return too_low > 0 or compared == 0


sys.exit(main())
