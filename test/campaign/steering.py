"""Builds under a profile or a budget of words, neither of which may change what a program prints."""

import importlib
import itertools
import json
import random
import tempfile
from pathlib import Path
from typing import NamedTuple

from toolchain import SETTINGS, Unusable

PROFILE = "run.prof"
MAX_COUNT = 2**44 - 1  # that a profile may hold


class Steering(NamedTuple):
    family: str
    seed: int
    cache: str  # or ""
    with_profile: bool
    with_budget: bool


class Failed(Exception):
    """A build that was only to prepare another. Its arguments are the toolchain and the program."""


def scramble(profile, rng):
    """Leaves it well-formed, with counts that fit neither the program nor each other."""
    def count():
        return rng.choice([0, 0, 1, rng.randrange(100), rng.randrange(10**6), min(10**rng.randrange(15), MAX_COUNT)])

    profile["work"] = count()
    for function in profile["functions"]:
        function["interrupt"] = rng.random() < 0.1
        function["counters"] = {name: count() for name in function["counters"] if rng.random() < 0.9}
    for item in profile["objects"]:
        item["entries"] = count()
    for site in profile["sites"]:
        taken, executions = sorted([count(), count()])
        site[4:] = executions, taken, executions
    for alternation in profile["alternations"]:
        alternation[2] = count()


def output_of(toolchain, program, name):
    """A file that is left after a run that went right."""
    with tempfile.TemporaryDirectory(prefix="campaign-") as work:
        if toolchain.failure_in(Path(work), program):
            raise Failed(toolchain, program)
        return (Path(work) / name).read_text()


def record(toolchain, program, rng):
    trainer = toolchain.extended(rng.choice(SETTINGS).split(), [f"--profile={PROFILE}"])
    return json.loads(output_of(trainer, program, PROFILE))


def record_another(steering, toolchain, rng):
    """The programs of a family have many names in common."""
    family = importlib.import_module(steering.family)
    for seed in itertools.count(steering.seed + 1):
        try:
            return record(toolchain, family.make(seed, Path(steering.cache) if steering.cache else None), rng)
        except Unusable:
            continue


def add_profile(steering, toolchain, program, rng):
    kind = rng.choice(["right", "wrong", "stale"])
    profile = record_another(steering, toolchain, rng) if kind == "stale" else record(toolchain, program, rng)
    if kind == "wrong":
        scramble(profile, rng)
    name = f"{kind}.prof"
    return (toolchain.extended([f"--profile-use={name}"]),
            program._replace(files=(*program.files, (name, json.dumps(profile)))))


def add_budget(toolchain, program, rng):
    """Somewhere between the words of the two goals."""
    sizes = []
    for goal in "-Ospace", "-Otime":
        sized = toolchain.extended(["-O4", goal])
        sizes.append(sized.words(program))
        if not sizes[-1]:
            raise Failed(sized, program)
    budget = rng.randint(sizes[0], max(sizes))
    return toolchain.extended(["-O4", f"--fit={budget}"])._replace(most_words=budget)


def steer(steering, toolchain, program):
    """The toolchain and the program to test: the steered ones, or those that failed on the way."""
    rng = random.Random(f"steering {steering.seed} {toolchain.cc_options}")
    try:
        if steering.with_profile:
            toolchain, program = add_profile(steering, toolchain, program, rng)
        if steering.with_budget:
            toolchain = add_budget(toolchain, program, rng)
    except Failed as failed:
        return failed.args
    return toolchain, program
