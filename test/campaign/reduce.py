"""Shrinks a failing program with C-Vise. A smaller text counts only if its family's oracle still
vouches for it, and the toolchain still fails in the same way.

Run as a script, this is C-Vise's test: reduce.py JOB judges the text.c of the current folder.
"""

import importlib
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from steering import Steering, steer
from toolchain import ToolError, Toolchain, Unusable

# These try each run of so many tokens. They take most of the time, and next to none is valid C.
SLOW_PASSES = [*(f"ClexPass::rm-toks-{count}" for count in range(3, 17)), "ClexPass::rm-tok-pattern-4"]


def reduce(steering, program, toolchain, failure, jobs):
    """Returns the smallest Program that C-Vise finds."""
    family = importlib.import_module(steering.family)
    job = json.dumps([steering, toolchain, failure.kind])
    start = next((text for text in family.reducible_texts(program) if still_fails(job, text)), None)
    if not start:
        raise ToolError("the failure does not come again in a text that can be reduced")
    with tempfile.TemporaryDirectory(prefix="reduce-") as work:
        text, test = Path(work) / "text.c", Path(work) / "test.sh"
        text.write_text(start)
        command = shlex.join([sys.executable, "-B", str(Path(__file__).resolve()), job])
        test.write_text(f"#!/bin/sh\nexec {command}\n")
        test.chmod(0o755)
        try:
            subprocess.run(["cvise", "--tidy", f"--n={jobs}", f"--remove-pass={','.join(SLOW_PASSES)}",
                            test, text.name], cwd=work, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise ToolError(error) from error
        return family.from_text(text.read_text())


def still_fails(job, text):
    steering, toolchain, kind = json.loads(job)
    steering = Steering(*steering)
    try:
        program = importlib.import_module(steering.family).from_text(text)
        toolchain, program = steer(steering, Toolchain(*toolchain), program)
        failure = toolchain.failure(program)
    except Unusable:
        return False
    return failure is not None and failure.kind == kind


if __name__ == "__main__":
    sys.exit(not still_fails(sys.argv[1], Path("text.c").read_text()))
