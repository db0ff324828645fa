#!/usr/bin/env python3
"""Plants faults in lib/codegen, one at a time, and counts how many of those that change a program's
behaviour are caught: by the check in every compilation, by --verify, and by the quick tests.

The faults are drawn from the source by the operators of mutations.py, evenly over its folders and
among those that the programs reach. A fault changes behaviour if the compiler makes an image of one
of these programs that then runs otherwise. They are not among the quick tests.
"""

import argparse
import collections
import importlib
import json
import os
import random
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.dont_write_bytecode = True

import csmith
import mutations
from toolchain import Unusable

ROOT = Path(__file__).resolve().parents[2]
CODEGEN = ROOT / "lib/codegen"
BEFORE_SELECTION = ("import", "ssa", "loop")
# These make no code, or write it out after it has been checked.
LEFT_ALONE = re.compile(r"^verify/|^print\.c|debug")
AFTER_CHECK = re.compile(r"^finish/write_")
SETTINGS = ["-O2", "-O4 -Ospace", "-O4", "-O2 -Ospace", "-O0", "-O3", "-O1"]
FIRST_SEED, PROGRAMS = 7001, dict(csmith=14, loops=5, arithmetic=4, calls=2, firmware=2)
DEVICES = dict(firmware="--device=ezdsp2407 --stack=8192")
CPU_SECONDS, MEMORY_BYTES, MAX_CYCLES = 4, 2 << 30, 20_000_000
CAUGHT = "does not do what its source does"

# The fault that deleted the code before an empty endless loop. It has the number 1. Such a loop now
# has a fence in it, which the fault has to take out first.
TAILS = "finish/tails.c"
TAIL_MERGING = {
    "assert(a != b);": "assert(a != b || planted(1));",
    "from != join": "planted_truth(1, from != join, 1)",
    "void merge_tails(struct function *fn) {": "void merge_tails(struct function *fn) { "
    "FOR_EACH (struct block, block, fn->blocks) FOR_LIST (struct insn, insn, block->first) "
    "if (fn->prefers_size && insn->op == PSEUDO_ASM && !*insn->text && planted(1)) insn_remove(insn);"}


class Fault(NamedTuple):
    number: int
    file: str
    text: str

    @property
    def stage(self):
        is_early = self.file.split("/")[0] in BEFORE_SELECTION
        return "before selection" if is_early else "in writing out" if AFTER_CHECK.match(self.file) else "from selection on"


class Outcome(NamedTuple):
    is_caught: bool
    image: bytes  # empty if the compiler has stopped
    reached: set


def limit_resources():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class Job:
    """A program at one setting, with what it does when the compiler has no fault."""

    def __init__(self, lab, source, options):
        self.lab, self.command = lab, [*shlex.split(options), "-w", str(source)]
        self.right = self.compile(0)
        assert not self.right.is_caught, f"{shlex.join(self.command)} fails the check without a fault"
        self.behaviour = self.run(self.right.image) if self.right.image else None

    def compile(self, fault, *options):
        with tempfile.TemporaryDirectory(prefix="faults-") as work:
            image = Path(work) / "prog.out"
            done = subprocess.run([self.lab.compiler, *self.command, *options, "-o", image], capture_output=True, text=True, errors="replace",
                                  env={**os.environ, "PLANTED": str(fault)}, preexec_fn=limit_resources, check=False)
            return Outcome(CAUGHT in done.stderr, image.read_bytes() if image.exists() else b"", set(map(int, re.findall(r"^reached (\d+)", done.stderr, re.M))))

    def run(self, image):
        with tempfile.NamedTemporaryFile(prefix="faults-", suffix=".out") as file:
            Path(file.name).write_bytes(image)
            done = subprocess.run([self.lab.work / "bin/c2xx-sim", f"--max-cycles={MAX_CYCLES}", file.name], stdin=subprocess.DEVNULL, capture_output=True, check=False)
        return done.returncode, done.stdout

    def goes_wrong(self, outcome):
        return outcome.image not in (b"", self.right.image) and self.run(outcome.image) != self.behaviour


class Lab:
    """A compiler with the faults in it, whose checker complains but goes on."""

    def __init__(self, args, pool):
        self.build, self.pool = args.build.resolve(), pool
        self.work = self.build / "faults"
        self.compiler = self.work / "bin/c2xx-cc"
        self.compiler.parent.mkdir(parents=True, exist_ok=True)
        shutil.copytree(self.build / "share", self.work / "share", dirs_exist_ok=True)
        shutil.copy(self.build / "bin/c2xx-sim", self.work / "bin")
        self.faults = [Fault(1, TAILS, "tail merging walks round an empty endless loop")]
        rng = random.Random(args.seed)
        sources = {name: self.plant(name, rng) for path in sorted(CODEGEN.rglob("*.c"))
                   if not LEFT_ALONE.search(name := str(path.relative_to(CODEGEN)))}
        sources["verify/verify.c"] = (CODEGEN / "verify/verify.c").read_text().replace("internal_error(", "fprintf(stderr, ")
        objects = list(pool.map(self.compile, sources, sources.values()))
        link = subprocess.run(["ninja", "-C", self.build, "-t", "commands", "-s", "bin/c2xx-cc"], capture_output=True, text=True, check=True).stdout
        subprocess.run(link.replace("-o bin/c2xx-cc", shlex.join(["-o", str(self.compiler), *objects])), shell=True, cwd=self.build, check=True)

    def plant(self, name, rng):
        source, chosen = (CODEGEN / name).read_text(), []
        if name == TAILS:
            for right, wrong in TAIL_MERGING.items():
                assert right in source, f"{TAILS} has changed"
                source = source.replace(right, wrong)
        sites = [site for site in mutations.sites(source) if "planted" not in source[source.rfind("\n", 0, site.start):source.find("\n", site.end)]]
        for site in rng.sample(sites, len(sites)):
            if all(site.end <= other.start or other.end <= site.start for _, other in chosen):
                chosen.append((len(self.faults) + 1, site))
                line = source.count("\n", 0, site.start) + 1
                self.faults.append(Fault(chosen[-1][0], name, f"line {line}: {site.kind}: {' '.join(source[site.start:site.end].split())}"))
        return mutations.plant(source, chosen)

    def compile(self, name, source):
        entry = next(it for it in json.loads((self.build / "compile_commands.json").read_text()) if it["file"] == str(CODEGEN / name))
        copy = self.work / name.replace("/", "-")
        made = copy.with_suffix(".o")
        if not made.exists() or copy.read_text() != source or any(it.stat().st_mtime > made.stat().st_mtime for it in CODEGEN.rglob("*.h")):
            copy.write_text(source)
            words = shlex.split(entry["command"])
            subprocess.run([*words[:words.index("-o")], "-w", "-Og", f"-I{(CODEGEN / name).parent}", "-include", Path(__file__).resolve().parent / "Inputs/planted.h",
                            "-c", copy, "-o", made], cwd=entry["directory"], check=True)
        return str(made)

    def generate(self, family, seed):
        path = self.work / f"{family}-{seed}.c"
        try:
            if not path.exists():  # Right is what the compiler makes of it without a fault.
                path.write_text(csmith.generate(seed, self.work) if family == "csmith" else importlib.import_module(family).make(seed, None).source)
        except Unusable:
            return None
        return path

    def jobs(self, pairs):
        return [job for job in self.pool.map(lambda pair: Job(self, *pair), pairs) if job.behaviour and not job.behaviour[0]]

    def programs(self):
        pairs = [(path, f"{DEVICES.get(family, '--device=flat')} {SETTINGS[(seed + 3 * again) % len(SETTINGS)]}")
                 for family, count in PROGRAMS.items() for seed in range(FIRST_SEED, FIRST_SEED + count)
                 if (path := self.generate(family, seed)) for again in range(1 if family == "csmith" else 2)]
        return self.jobs(pairs + [(ROOT / "test/execute/endless-loops.c", "--device=lf2407a -O2 -Ospace")])

    def quick_tests(self):
        """A part of them: test/execute at three of its settings, and the first of the random programs."""
        pairs = [(path, f"--device=flat {setting}") for path in sorted((ROOT / "test/execute").glob("*.c"))
                 if "RUN: %run-all-levels %s\n" in path.read_text() for setting in ("-O0", "-O3", "-O4 -Ospace")]
        campaign = importlib.import_module("campaign")
        for family, count in dict(arithmetic=6, loops=9, calls=3, firmware=2).items():
            args = argparse.Namespace(family=family, setting=None, every_setting=False, cc="", sim="", bin=self.build)
            pairs += [(path, shlex.join(next(campaign.toolchains(args, seed)).cc_options)) for seed in range(1, count + 1) if (path := self.generate(family, seed))]
        return self.jobs(pairs)


def choose(faults, jobs, count, rng):
    """Takes turns at the folders. The fault in tail merging comes first."""
    reached, folders = set().union(*(job.right.reached for job in jobs)), collections.defaultdict(list)
    for fault in rng.sample(faults[1:], len(faults) - 1):
        if fault.number in reached:
            folders[os.path.dirname(fault.file)].append(fault)
    ranked = sorted((rank, fault) for members in folders.values() for rank, fault in enumerate(members))
    return faults[:1] + [fault for _, fault in ranked[:count - 1]]


def reaching(jobs, fault):
    """The smallest images first."""
    return sorted((job for job in jobs if fault.number in job.right.reached), key=lambda job: len(job.right.image))


def try_fault(fault, jobs, tries):
    """What becomes of it on the first program that it makes go wrong."""
    verdict = "no change seen"
    jobs = reaching(jobs, fault)
    tries = len(jobs) if fault.number == 1 else tries
    for job in jobs[::max(len(jobs) // tries, 1)][:tries]:
        outcome = job.compile(fault.number)
        if job.goes_wrong(outcome):
            return "caught in every compilation" if outcome.is_caught else "caught by --verify" if job.compile(fault.number, "--verify").is_caught else "survives"
        if not outcome.image:
            return "stops the compiler"
        verdict = "caught, though no run shows it" if outcome.is_caught else verdict
    return verdict


def fails_quick_tests(fault, tests):
    return any((outcome := job.compile(fault.number)).is_caught or not outcome.image or job.goes_wrong(outcome) for job in reaching(tests, fault))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    option = parser.add_argument
    option("--count", type=int, default=300, help="faults to plant (300)")
    option("--seed", type=int, default=1, help="chooses them (1)")
    option("--tries", type=int, default=4, help="programs for each fault (4)")
    option("--jobs", type=int, default=os.cpu_count(), help="faults at a time (one a core)")
    option("--build", type=Path, default=ROOT / "build", metavar="DIR", help="the build (build)")
    args = parser.parse_args()
    with ThreadPoolExecutor(args.jobs) as pool:
        lab = Lab(args, pool)
        jobs = lab.programs()
        faults, verdicts = choose(lab.faults, jobs, args.count, random.Random(args.seed)), {}
        for fault, verdict in zip(faults, pool.map(lambda fault: try_fault(fault, jobs, args.tries), faults)):
            verdicts[fault] = verdict
            print(f"{fault.number}: {fault.file}: {fault.text[:100]}: {verdict}", flush=True)
        survivors, tests = [fault for fault in faults if verdicts[fault] == "survives"], lab.quick_tests()
        for fault, fails in zip(survivors, pool.map(lambda fault: fails_quick_tests(fault, tests), survivors)):
            verdicts[fault] = "caught by the quick tests" if fails else "survives"
            print(f"passed by the checks: {fault.number}: {fault.file}: {fault.text[:100]}: {verdicts[fault]}", flush=True)
    print(f"{len(faults)} faults of {len(lab.faults)}, on {len(jobs)} programs")
    for (stage, verdict), count in sorted(collections.Counter((fault.stage, verdict) for fault, verdict in verdicts.items()).items()):
        print(f"{count:5} {stage}: {verdict}")


if __name__ == "__main__":
    main()
