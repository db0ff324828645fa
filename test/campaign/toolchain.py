"""Builds a program with c2xx-cc, runs it on c2xx-sim, and says what went wrong."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

# An odd number, since Csmith's odd and even seeds differ in kind.
SETTINGS = ["-O0"] + [f"-O{level} {goal}" for level in "1234" for goal in ("-Otime", "-Ospace")]
MAX_CYCLES = 400_000_000
OUT_OF_CYCLES = 124
TIMEOUT_S = 300
TOO_LARGE = re.compile(r"does not fit in (?!\d+ words: its smallest)|the software stack can overflow")


class Unusable(Exception):
    """The program is no use as a test."""


class ToolError(Exception):
    """A tool that is not under test could not run."""


class Write(NamedTuple):
    address: int
    value: int
    least_cycles: int  # since the write before


class Program(NamedTuple):
    source: str
    output: str
    # Of a program in several files
    files: tuple = ()  # of (name, text)
    steps: tuple = ()  # commands that come before the link
    inputs: tuple = ()  # of the link, after the source
    # Of one that never ends
    cycles: int = 0  # for which it runs
    watched: frozenset = frozenset()  # the addresses of registers and ports
    writes: tuple = ()  # the first to those
    writes_are_all: bool = False

    def save(self, folder):
        for name, text in [("prog.c", self.source), *self.files]:
            (folder / name).write_text(text)


class Failure(NamedTuple):
    kind: str  # what a reduced program must still do
    detail: str


def first_complaint(text):
    lines = text.strip().splitlines() or [""]
    return next((line for line in lines if "error" in line), lines[0])


def judge_writes(program, trace):
    """`trace` is what --trace-writes wrote."""
    rows = [line.split("\t") for line in trace.splitlines()[1:]]
    seen = [(int(row[0]), int(row[3], 16), int(row[4], 16)) for row in rows if int(row[3], 16) in program.watched]
    before = 0
    for number, (expected, (cycle, address, value)) in enumerate(zip(program.writes, seen)):
        if (address, value) != expected[:2]:
            return Failure("wrong write", f"number {number} is {value:#x} to {address:#x}, not {expected}")
        if cycle - before < expected.least_cycles:
            return Failure("short delay", f"{cycle - before} cycles before write {number}, {expected}")
        before = cycle
    if len(seen) < len(program.writes) or (program.writes_are_all and len(seen) > len(program.writes)):
        return Failure("wrong number of writes", f"{len(seen)} for {len(program.writes)}")
    return None


def run(command, folder):
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, text=True, errors="replace",
                          capture_output=True, timeout=TIMEOUT_S, check=False)
    if done.returncode < 2 and TOO_LARGE.search(done.stderr):
        raise Unusable("too large for the device")
    return done


def printed_words(done):
    return int(next(iter(re.findall(r"^program: (\d+) words", done.stdout, re.MULTILINE)), 0))


class Toolchain(NamedTuple):
    bin: str
    cc_options: list
    sim_options: list
    most_words: int = 0  # of program memory, if there is a budget

    def extended(self, cc_options, sim_options=()):
        return self._replace(cc_options=[*self.cc_options, *cc_options],
                             sim_options=[*self.sim_options, *sim_options])

    def commands(self, program):
        limits = [f"--max-cycles={program.cycles or MAX_CYCLES}"] + ["--trace-writes=writes"] * bool(program.cycles)
        return (
            *([f"{self.bin}/{name}", *arguments] for name, *arguments in program.steps),
            [f"{self.bin}/c2xx-cc", *self.cc_options, "--verify", "--print-size", "prog.c", *program.inputs,
             "-o", "prog.out"],
            [f"{self.bin}/c2xx-sim", *limits, *self.sim_options, "prog.out"],
        )

    def words(self, program):
        """Of program memory. 0 if it does not build."""
        with tempfile.TemporaryDirectory(prefix="campaign-") as work:
            program.save(Path(work))
            try:
                return [printed_words(run(command, work)) for command in self.commands(program)[:-1]][-1]
            except subprocess.TimeoutExpired:
                return 0

    def failure(self, program):
        """None if the program prints what it must. Raises Unusable if the chip is too small."""
        with tempfile.TemporaryDirectory(prefix="campaign-") as work:
            return self.failure_in(Path(work), program)

    def failure_in(self, folder, program):
        program.save(folder)
        for command in self.commands(program):
            step = "simulator" if command[0].endswith("-sim") else "compiler"
            try:
                done = run(command, folder)
            except subprocess.TimeoutExpired:
                return Failure(f"{step} does not end", "")
            if program.cycles and done.returncode == OUT_OF_CYCLES:
                return judge_writes(program, (folder / "writes").read_text())
            if done.returncode or (program.cycles and step == "simulator"):
                return Failure(f"{step} status {done.returncode}", first_complaint(done.stderr + done.stdout))
            if 0 < self.most_words < printed_words(done):
                return Failure("over budget", f"{printed_words(done)} words")
        if done.stdout != program.output:
            return Failure("wrong output", f"{done.stdout!r} for {program.output!r}")
        return None
