"""Csmith's programs for a 16-bit int, and what they must print.

A host run is no oracle for this target. A program counts only if two unrelated toolchains agree on
its output: Clang for MSP430 under mspdebug, and GCC for AVR under simavr. Their answers for the
first seeds are recorded in Inputs/recorded.txt, so that the tests need only Csmith itself.
"""

import functools
import random
import re
import subprocess
import tempfile
import zlib
from pathlib import Path

from toolchain import Program, ToolError, Unusable

INPUTS = Path(__file__).resolve().parent / "Inputs"

PLATFORM_INFO = "integer size = 2\npointer size = 2\n"
CSMITH_FLAGS = """
    --no-unions --no-packed-struct --no-argc --no-hash-value-printf --concise
    --max-funcs 5 --max-block-depth 3 --max-expr-complexity 7 --max-array-dim 2
    --max-array-len-per-dim 6 --max-struct-fields 6
""".split()
CLANG = "clang-19 --target=msp430 -std=c11 -ffreestanding".split()
SANITIZERS = "signed-integer-overflow,shift,integer-divide-by-zero,array-bounds"
# What Csmith never writes, but a reducer does.
UNDEFINED = """uninitialized sometimes-uninitialized return-type unsequenced return-stack-address
    pointer-to-int-cast int-to-pointer-cast strict-prototypes excess-initializers""".split()

# Limits on the MSP430 build. None is a time, so load cannot change a verdict.
MAX_CODE_BYTES = 48 * 1024
MAX_DATA_BYTES = 4 * 1024
MAX_INSTRUCTIONS = 5_000_000
TOOL_TIMEOUT_S = 120

RESULT = re.compile(r"checksum = [0-9A-F]{8}")
SKIP = "skip\n"


def run(work, *command):
    """Runs a tool in the folder `work`, and returns all that it printed."""
    try:
        done = subprocess.run(
            [str(word) for word in command], cwd=work, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
            timeout=TOOL_TIMEOUT_S, check=False)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ToolError(error) from error
    if done.returncode != 0:
        raise ToolError(f"{command[0]} failed:\n{done.stdout[-2000:]}")
    return done.stdout


def vary_widths(source, seed):
    """Left alone, Csmith makes nearly all multiplications and shifts narrow. The wrappers are
    defined for all operands, so any width is valid."""
    rng = random.Random(seed)
    return re.sub(r"\b(safe_(?:mul|lshift|rshift)_func_u?int)\d+",
                  lambda call: call[1] + rng.choice(("8", "16", "16", "32", "32", "64")), source)


def generate(seed, work):
    """The program for `seed`, with its header pasted in."""
    (work / "platform.info").write_text(PLATFORM_INFO)
    source = vary_widths(run(work, "csmith", "--seed", seed, *CSMITH_FLAGS), seed)
    if re.search(r"\bchar\b|\bsizeof\b", source):
        raise Unusable("the program may depend on the width of char")
    if "transparent_crc" not in source:
        raise Unusable("the checksum covers no variable")
    header = (INPUTS / "csmith.h").read_text()
    if seed % 2:  # Odd seeds stress arithmetic, even seeds the optimizer.
        header = "#define CSMITH_OBSERVE\n" + header
    return source.replace('#include "csmith.h"', header)


@functools.cache
def msp430_runtime():
    """The object that every program is linked with."""
    with tempfile.TemporaryDirectory(prefix="csmith-") as work:
        run(work, *CLANG, "-w", "-c", "-O1", INPUTS / "msp430_runtime.c")
        return (Path(work) / "msp430_runtime.o").read_bytes()


def console_of_msp430(work):
    """mspdebug takes all the steps that it is given, and most programs need few."""
    for steps in (MAX_INSTRUCTIONS // 25, MAX_INSTRUCTIONS):
        run(work, "mspdebug", "-q", "-n", "sim", "prog elf", f"step {steps}",
            "save_raw console 32 console.bin")
        console = (work / "console.bin").read_text(errors="replace")
        if "!" in console or RESULT.match(console):
            break
    return console


def run_on_msp430(work):
    """Runs prog.c with checks for size, termination and undefined behaviour."""
    run(work, *CLANG, "-w", "-c", f"-fsanitize={SANITIZERS}", "-fsanitize-trap=all", "prog.c")
    code, data, bss = map(int, run(work, "size", "prog.o").split()[6:9])
    if code > MAX_CODE_BYTES or data + bss > MAX_DATA_BYTES:
        raise Unusable("too large")
    (work / "msp430_runtime.o").write_bytes(msp430_runtime())
    try:
        run(work, "ld.lld-19", "-T", INPUTS / "msp430.ld", "prog.o", "msp430_runtime.o", "-o", "elf")
        console = console_of_msp430(work)
    except ToolError as error:
        # An image that nearly fills the memory links, but its stack then overwrites its code.
        is_too_large = re.search("overlaps|out of range|unknown .* opcode", str(error))
        raise Unusable("too large") if is_too_large else error
    result = RESULT.match(console)
    if "!" in console or not result:
        raise Unusable("undefined behaviour" if "!" in console else "runs too long")
    return result[0]


def run_on_avr(work):
    """Runs prog.c, which is already known to end."""
    run(work, "avr-gcc", "-mmcu=atmega1284p", "-std=c11", "-ffreestanding", "-w", "-O0", "prog.c",
        INPUTS / "avr_runtime.c", "-o", "elf")
    result = RESULT.search(run(work, "simavr", "-m", "atmega1284p", "-f", 16_000_000, "elf"))
    return result[0] if result else "no checksum"


def predict(source, work):
    (work / "prog.c").write_text(source)
    msp430, avr = run_on_msp430(work), run_on_avr(work)
    if msp430 != avr:
        raise Unusable("the references disagree")
    return msp430 + "\n"


@functools.cache
def recorded():
    """By seed: the CRC-32 of the program and its output, or nothing if the seed is of no use."""
    lines = (INPUTS / "recorded.txt").read_text().splitlines()
    rows = (line.split(maxsplit=2) for line in lines if not line.startswith("#"))
    return {int(seed): rest for seed, *rest in rows}


def make_afresh(seed):
    record = recorded().get(seed)
    if record == []:
        raise Unusable("the oracle has no answer")
    with tempfile.TemporaryDirectory(prefix="csmith-") as work:
        source = generate(seed, Path(work))
        if record and int(record[0], 16) == zlib.crc32(source.encode()):
            return Program(source, record[1] + "\n")
        return Program(source, predict(source, Path(work)))


def make(seed, cache):
    """The program of a seed. The folder `cache` keeps SEED/prog.c and SEED/expected."""
    if not cache:
        return make_afresh(seed)
    source, expected = cache / str(seed) / "prog.c", cache / str(seed) / "expected"
    if not expected.exists():
        expected.parent.mkdir(parents=True, exist_ok=True)
        try:
            program = make_afresh(seed)
            source.write_text(program.source)
            expected.write_text(program.output)
        except Unusable:
            expected.write_text(SKIP)
    if expected.read_text() == SKIP:
        raise Unusable("the oracle has no answer")
    return Program(source.read_text(), expected.read_text())


def reducible_texts(program):
    with tempfile.TemporaryDirectory(prefix="csmith-") as work:
        (Path(work) / "prog.c").write_text(program.source)
        return [run(work, *CLANG, "-U__INT8_TYPE__", "-U__UINT8_TYPE__", "-E", "-P", "prog.c")]


def from_text(text):
    """The program for what a reducer has made of reducible_texts()."""
    if len(re.findall(r"\bchar\b|\bsizeof\b", text)) > 1:  # csmith_put_text has the one
        raise Unusable("the program may depend on the width of char")
    with tempfile.TemporaryDirectory(prefix="csmith-") as work:
        (Path(work) / "prog.c").write_text(text)
        try:
            run(work, *CLANG, "-fsyntax-only", *(f"-Werror={name}" for name in UNDEFINED), "prog.c")
            return Program(text, predict(text, Path(work)))
        except ToolError as error:
            raise Unusable(error) from error
