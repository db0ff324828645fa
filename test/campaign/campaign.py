#!/usr/bin/env python3
"""Builds random programs at all levels and both goals, and compares what they print on the
simulator with what an oracle predicts. Exits with 1 if any fails, and with 2 if an oracle is broken.

examples:
  tools/dev campaign --count 10000 --cache ~/csmith-results
  tools/dev campaign loops --count 500 --setting=-O4 --cc=--spm=overlay
  tools/dev campaign --first 4711 --count 1 --reduce
"""

import argparse
import collections
import importlib
import itertools
import os
import random
import shlex
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True

from reduce import reduce
from steering import Steering, steer
from toolchain import SETTINGS, ToolError, Toolchain, Unusable

BUILD = Path(__file__).resolve().parents[2] / "build"

# Each program gets one option of each row.
VARIATIONS = [
    ["", "", "", "", "--max-repeat=0", "--max-repeat=5"],
    ["", "", "", "", "", "--legacy"],
    ["", "", "", "", "-g"],
    ["", "", "", "", "", "", "--reserve=AR6 --reserve=AR7"],
]
# By family. Only the programs of `loops`, `endless` and `symbols` fit a chip's own memory.
FLAT = "--device=flat"
TARGETS = {"csmith": [FLAT], "arithmetic": [FLAT], "calls": [FLAT], "loops": [FLAT, "--device=lf2407a"],
           "firmware": ["--device=ezdsp2407 --stack=8192"], "endless": ["--device=lf2407a"],
           "symbols": [FLAT, "--device=lf2407a"]}


def positive(text):
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="tools/dev campaign", description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter)
    option = parser.add_argument
    option("family", nargs="?", choices=TARGETS, default="csmith", help="which programs (csmith)")
    option("--first", type=int, default=1, metavar="SEED", help="the first seed (1)")
    option("--count", type=positive, default=100, help="programs to run, not counting skipped seeds (100)")
    option("--setting", action="append", metavar="OPTIONS",
           help="a level and goal for the seeds to take turns at; may be repeated (all nine)")
    option("--every-setting", action="store_true", help="run each program at every setting")
    option("--profiles", action="store_true", help="build with a profile that is right, wrong or stale")
    option("--budgets", action="store_true", help="build with --fit and a random budget that can be met")
    option("--cc", default="", metavar="OPTIONS", help="more for c2xx-cc, as in --cc='-g --legacy'")
    option("--sim", default="--check=all", metavar="OPTIONS", help="for c2xx-sim (--check=all)")
    option("--cache", type=Path, metavar="DIR", help="keep Csmith's programs and results there")
    option("--failures", type=Path, default=BUILD / "campaign", metavar="DIR",
           help="where failing programs go (build/campaign)")
    option("--reduce", action="store_true", help="shrink each failing program with C-Vise")
    option("--bin", type=Path, default=BUILD / "bin", metavar="DIR", help="the commands (build/bin)")
    option("--jobs", type=positive, default=os.cpu_count(), help="programs at a time (one a core)")
    return parser.parse_args()


def toolchains(args, seed):
    settings = args.setting or SETTINGS
    for setting in settings if args.every_setting else [settings[seed % len(settings)]]:
        rng = random.Random(f"{seed} {setting}")
        options = [rng.choice(TARGETS[args.family]), setting]
        options += [rng.choice(row) for row in VARIATIONS] + [args.cc]
        yield Toolchain(str(args.bin.resolve()), shlex.split(" ".join(options)), shlex.split(args.sim))


def steering_of(args, seed):
    cache = str(args.cache.resolve()) if args.cache else ""
    return Steering(args.family, seed, cache, args.profiles, args.budgets)


def try_seed(args, seed):
    """Why the seed is skipped; or [] if it passes; or [program, toolchain, failure], unsteered."""
    try:
        program = importlib.import_module(args.family).make(seed, args.cache)
        for toolchain in toolchains(args, seed):
            steered, steered_program = steer(steering_of(args, seed), toolchain, program)
            if failure := steered.failure(steered_program):
                return [program, toolchain, failure]
    except Unusable as reason:
        return str(reason)
    return []


def results(args):
    """Yields (seed, result) in the order of the seeds, until enough have not been skipped."""
    seeds, pending, left = itertools.count(args.first), collections.deque(), args.count
    with ProcessPoolExecutor(args.jobs) as pool:
        while left > 0:
            for seed in itertools.islice(seeds, min(left, 4 * args.jobs) - len(pending)):
                pending.append((seed, pool.submit(try_seed, args, seed)))
            seed, future = pending.popleft()
            left -= not isinstance(future.result(), str)
            yield seed, future.result()


def save(folder, steering, program, toolchain):
    """Returns the options of the compiler."""
    toolchain, program = steer(steering, toolchain, program)
    folder.mkdir(parents=True, exist_ok=True)
    program.save(folder)
    (folder / "expected").write_text(program.output)
    commands = " &&\n".join(shlex.join(command) for command in toolchain.commands(program))
    (folder / "run.sh").write_text(f'cd "$(dirname "$0")" &&\n{commands} | diff - expected\n')
    return shlex.join(toolchain.cc_options)


def report(args, seed, program, toolchain, failure):
    folder, steering = args.failures / f"{args.family}-{seed}", steering_of(args, seed)
    options = save(folder, steering, program, toolchain)
    print(f"{folder}: {options}: {': '.join(failure)}", flush=True)
    family = importlib.import_module(args.family)
    if args.reduce and hasattr(family, "reducible_texts"):
        reduced = reduce(steering, program, toolchain, failure, args.jobs)
        save(folder / "reduced", steering, reduced, toolchain)
        print(f"{folder / 'reduced'}: the same, reduced", flush=True)


def main():
    args = parse_arguments()
    seed, skipped, failed = args.first, collections.Counter(), 0
    try:
        for seed, result in results(args):
            if isinstance(result, str):
                skipped[result] += 1
            elif result:
                failed += 1
                report(args, seed, *result)
    except (ToolError, OSError) as error:
        print(f"campaign: {error}", file=sys.stderr)
        return 2
    for reason, count in skipped.items():
        print(f"{count} skipped: {reason}")
    print(f"{args.family}: {args.count - failed} passed, {failed} failed, seeds {args.first} to {seed}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
