"""Builds a program without and with placement, runs both, and prints what a test may check.

Usage: measure.py PREFIX [--no-profile] FILES_AND_OPTIONS... -- PLACEMENT_OPTIONS...

Both runs must exit with 0. Leaves PREFIX.out, PREFIX.prof and the report PREFIX.json.
"""

import json
import subprocess
import sys
from pathlib import Path


def cycles_of(prefix, options, profile):
    subprocess.run(["c2xx-cc", "--device=ezdsp2407", *options, "-o", f"{prefix}.out"], check=True)
    simulate = ["c2xx-sim", "--max-cycles=50000000", "--fill=0x5A5A", "--quiet"]
    simulate += ["--check=stack,unwritten", f"--stats={prefix}.stats"]
    subprocess.run([*simulate, f"--profile={profile}", f"{prefix}.out"], check=True)
    return json.loads(Path(f"{prefix}.stats").read_text())["cycles"]


def main():
    prefix, *arguments = sys.argv[1:]
    divide = arguments.index("--")
    build = [argument for argument in arguments[:divide] if argument != "--no-profile"]
    placement = [*arguments[divide + 1 :], f"--spm-report={prefix}.json"]
    if "--no-profile" not in arguments:
        placement.append(f"--profile-use={prefix}.prof")
    before = cycles_of(prefix, [*build, "--spm=off"], f"{prefix}.prof")
    # A profile changes the code too, which is not placement's saving.
    if profiles := [option for option in placement if option.startswith("--profile-use")]:
        before = cycles_of(prefix, [*build, *profiles, "--spm=off", "-w"], f"{prefix}.steered.prof")
    saved = before - cycles_of(prefix, build + placement, f"{prefix}.placed.prof")
    report = json.loads(Path(f"{prefix}.json").read_text())
    print("result:", "faster" if saved > 0 else "same" if saved == 0 else "slower")
    error = abs(report["predicted_cycles_saved"] - saved)
    print("prediction:", "within 5%" if error <= 0.05 * abs(saved) else f"off by {error}")
    print("optimal:", report["optimal"])
    print("phases:", *sorted(phase["name"] for phase in report["phases"]), end=".\n")
    for entry in sorted(report["objects"], key=lambda entry: entry["name"]):
        where = "overlaid in" if entry["phases"] else "moved to" if entry["moved"] else "stays in"
        print(f"{entry['name']}: {where} {entry['memory']}", entry.get("stays_because", ""))


main()
