#!/usr/bin/env python3
"""Compiles C files with and without --verify, at the nine settings in turn, and counts the results.
The files are those of benchmarks/ and runtime/ that compile alone, and Csmith's programs."""

import argparse
import collections
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

import csmith
from campaign import BUILD
from toolchain import SETTINGS, Unusable

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = [f"-I{ROOT / name}" for name in ("benchmarks/harness", "benchmarks/control", "runtime")]


def csmith_programs(count, work):
    seed = 0
    while count:
        seed += 1
        try:
            (work / "prog.c").write_text(csmith.generate(seed, work))
        except Unusable:
            continue
        count -= 1
        yield work / "prog.c"


def compile_timed(command):
    """The exit status, and the seconds of CPU."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{' '.join(map(str, command))}: {done.stderr}")
    return done.returncode, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def survey(name, files, compiler, work):
    results, plain, verifying = collections.Counter(), 0, 0
    for index, path in enumerate(files):
        setting = SETTINGS[index % len(SETTINGS)].split()
        whole = ["--whole-program"] * (setting[0] == "-O4")
        command = [compiler, "-w", "--device=flat", *FOLDERS, *setting, *whole, "-S", path, "-o", work / "prog.asm"]
        status, seconds = compile_timed(command)
        if not status:
            plain += seconds
            verifying += compile_timed([*command, f"--verify={work / 'report.json'}"])[1]
            results.update(it["result"] for it in json.loads((work / "report.json").read_text())["functions"])
    counts = ", ".join(f"{results[it]} {it}" for it in ("proved", "tested", "unchecked"))
    print(f"{name}: {counts}; --verify takes {verifying / plain:.2f} times as long", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="of Csmith's programs (500)")
    parser.add_argument("--bin", type=Path, default=BUILD / "bin", metavar="DIR", help="the commands (build/bin)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="proof-rate-") as folder:
        work = Path(folder)
        for name in ("benchmarks", "runtime"):
            survey(name, sorted((ROOT / name).rglob("*.c")), args.bin / "c2xx-cc", work)
        survey("Csmith", csmith_programs(args.count, work), args.bin / "c2xx-cc", work)


if __name__ == "__main__":
    main()
