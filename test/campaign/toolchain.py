"""Builds a program with c2xx-cc, runs it on c2xx-sim, and says what went wrong."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

MAX_CYCLES = 400_000_000
TIMEOUT_S = 300
TOO_LARGE = re.compile("does not fit in|the software stack can overflow")


class Unusable(Exception):
    """The program is no use as a test."""


class ToolError(Exception):
    """A tool that is not under test could not run."""


class Program(NamedTuple):
    source: str
    output: str


class Failure(NamedTuple):
    kind: str  # what a reduced program must still do
    detail: str


def first_complaint(text):
    lines = text.strip().splitlines() or [""]
    return next((line for line in lines if "error" in line), lines[0])


class Toolchain(NamedTuple):
    bin: str
    cc_options: list
    sim_options: list

    def commands(self):
        return (
            [f"{self.bin}/c2xx-cc", *self.cc_options, "prog.c", "-o", "prog.out"],
            [f"{self.bin}/c2xx-sim", f"--max-cycles={MAX_CYCLES}", *self.sim_options, "prog.out"],
        )

    def failure(self, program):
        """None if the program prints what it must. Raises Unusable if the chip is too small."""
        with tempfile.TemporaryDirectory(prefix="campaign-") as work:
            (Path(work) / "prog.c").write_text(program.source)
            for step, command in zip(("compiler", "simulator"), self.commands()):
                try:
                    done = subprocess.run(command, cwd=work, stdin=subprocess.DEVNULL, text=True,
                                          errors="replace", capture_output=True, timeout=TIMEOUT_S,
                                          check=False)
                except subprocess.TimeoutExpired:
                    return Failure(f"{step} does not end", "")
                if done.returncode < 2 and TOO_LARGE.search(done.stderr):
                    raise Unusable("too large for the device")
                if done.returncode:
                    said = first_complaint(done.stderr + done.stdout)
                    return Failure(f"{step} status {done.returncode}", said)
        if done.stdout != program.output:
            return Failure("wrong output", f"{done.stdout!r} for {program.output!r}")
        return None
