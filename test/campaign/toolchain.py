"""Builds a program with c2xx-cc, runs it on c2xx-sim, and says what went wrong."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

MAX_CYCLES = 400_000_000
OUT_OF_CYCLES = 124
TIMEOUT_S = 300
TOO_LARGE = re.compile("does not fit in|the software stack can overflow")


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


class Toolchain(NamedTuple):
    bin: str
    cc_options: list
    sim_options: list

    def commands(self, program):
        limits = [f"--max-cycles={program.cycles or MAX_CYCLES}"] + ["--trace-writes=writes"] * bool(program.cycles)
        return (
            *([f"{self.bin}/{name}", *arguments] for name, *arguments in program.steps),
            [f"{self.bin}/c2xx-cc", *self.cc_options, "--verify", "prog.c", *program.inputs, "-o", "prog.out"],
            [f"{self.bin}/c2xx-sim", *limits, *self.sim_options, "prog.out"],
        )

    def failure(self, program):
        """None if the program prints what it must. Raises Unusable if the chip is too small."""
        with tempfile.TemporaryDirectory(prefix="campaign-") as work:
            program.save(Path(work))
            for command in self.commands(program):
                step = "simulator" if command[0].endswith("-sim") else "compiler"
                try:
                    done = subprocess.run(command, cwd=work, stdin=subprocess.DEVNULL, text=True,
                                          errors="replace", capture_output=True, timeout=TIMEOUT_S,
                                          check=False)
                except subprocess.TimeoutExpired:
                    return Failure(f"{step} does not end", "")
                if done.returncode < 2 and TOO_LARGE.search(done.stderr):
                    raise Unusable("too large for the device")
                if program.cycles and done.returncode == OUT_OF_CYCLES:
                    return judge_writes(program, (Path(work) / "writes").read_text())
                if done.returncode or (program.cycles and step == "simulator"):
                    said = first_complaint(done.stderr + done.stdout)
                    return Failure(f"{step} status {done.returncode}", said)
        if done.stdout != program.output:
            return Failure("wrong output", f"{done.stdout!r} for {program.output!r}")
        return None
