#!/usr/bin/env python3
"""Checks printf, sscanf, strtof, strtoll, strtoull and strftime on the simulator against the host."""

import argparse
import ctypes
import errno
import random
import subprocess
import sys
import tempfile
import time
from decimal import Decimal, getcontext
from pathlib import Path

from operands import INFINITY, SIGN, bits_of, floats, integers, value_of

LIBC = ctypes.CDLL(None, use_errno=True)
LIBC.strtof.restype = ctypes.c_float
LIBC.strtoll.restype = LIBC.strtoull.restype = ctypes.c_uint64
FLOATS = floats()
INTEGERS = {1: integers(16), 2: integers(32), 4: integers(64)}
ODD_TEXTS = ["", "-", ".", "e5", "1e", "1e+", "-.5e-1x", "0x", "0x.p1", "0x1.8p1", "0X.8P-148",
             " \t+inf", "INFINITY", "infinit", "1e39", "1e-46", "0e99999", "1e-99999", "1..2"]  # fmt: skip


def host_printf(conversion, argument):
    text = ctypes.create_string_buffer(400)
    length = LIBC.snprintf(text, len(text), f" {conversion}".encode(), argument)
    return f"{text.value.decode()} {length}"


def host_parse(function, text, *base):
    """The value, and how many characters it took."""
    source, end = ctypes.create_string_buffer(text.encode()), ctypes.c_void_p()
    ctypes.set_errno(0)
    value = function(source, ctypes.byref(end), *base)
    return value, end.value - ctypes.addressof(source)


def field(rng, precisions):
    flags = "".join(flag for flag in "-+ #0" if rng.getrandbits(2) == 0)
    return f"%{flags}{rng.choice(('', '', 1, 7, 25))}{rng.choice(precisions)}"


def print_float(rng):
    bits = rng.choice((FLOATS.any(rng), rng.choice(FLOATS.edges), FLOATS.usual(rng)))[0]
    if rng.getrandbits(2) == 0:  # ties, and carries through nines
        bits = bits_of(rng.choice((rng.randrange(2000) / 16, 10 ** rng.randint(-6, 7) * 0.99999)))
    if bits & ~SIGN > INFINITY:
        bits &= ~SIGN  # we print no sign for a NaN
    conversion = field(rng, ("", "", ".", ".1", ".2", ".3", ".9", ".20", ".160")) + rng.choice("aAeEfFgG")
    line = f"f {bits:x} {conversion}"
    if bits & ~SIGN >= INFINITY or conversion[-1] in "aA":
        return line, host_printf(conversion, ctypes.c_double(value_of(bits)))
    text = f" {conversion}" % value_of(bits)  # glibc drops the zeros of %#.3g for 999.9
    return line, f"{text} {len(text)}"


def print_integer(rng):
    words, size, host_size = rng.choice(((1, "", "h"), (2, "l", ""), (4, "ll", "ll")))
    (value,) = INTEGERS[words].any(rng)
    start, letter = field(rng, ("", "", ".", ".1", ".6", ".24")), rng.choice("diouxX")
    expected = host_printf(start + host_size + letter, ctypes.c_uint64(value))
    return f"{words} {value:x} {start}{size}{letter}", expected


def float_text(rng):
    """Often at the point halfway between two floats, or a hair from it."""
    bits = FLOATS.any(rng)[0] % (INFINITY - 1)
    if rng.getrandbits(1):
        return rng.choice((f"{-value_of(bits):.{rng.randrange(12)}e}", f"{value_of(bits):f}"))
    halfway = (Decimal(value_of(bits)) + Decimal(value_of(bits + 1))) / 2
    if rng.getrandbits(3) == 0:
        return float(halfway).hex()
    return str(halfway * (1 + rng.choice((-1, 0, 1)) * Decimal(10) ** -rng.randint(7, 120)))


def parse_float(text):
    value, length = host_parse(LIBC.strtof, text)
    return f"s {text}", f"{bits_of(value):x} {length}"


def parse_integer(rng):
    value = INTEGERS[4].any(rng)[0] + rng.choice((0, 0, 1, 1 << 64))
    text = rng.choice((" ", " -", " +")) + format(value, rng.choice(("d", "x", "#x", "025o")))
    base, kind = rng.choice((0, 2, 8, 10, 16, 36)), rng.choice("lu")
    value, length = host_parse(LIBC.strtoll if kind == "l" else LIBC.strtoull, text, base)
    return f"{kind} {base}{text}", f"{value:x} {length} {int(ctypes.get_errno() == errno.ERANGE)}"


def scan(rng):
    """One conversion between two others. Only texts on which C and glibc agree: none is cut short."""
    width, star = rng.choice(("", "", 3, 9)), rng.choice(("", "", "", "*"))
    conversion = rng.choice(("ld", "li", "lo", "lu", "lx", "s", "[a-f1]", "[^, ]", "[]0-7-]", "c", "f"))
    words = ("12", "-7", "+077", "0x1F", "08", "ab", "1.5", "]-", ",", "%", "-65537", "zz")
    text = rng.choice(("", " ")).join(rng.choices(words, k=rng.randrange(4)))
    if conversion in ("li", "lx", "f"):
        width, text = "", " ".join(rng.choices(words, k=rng.randrange(4)))
    width = "" if conversion == "c" else width
    before = rng.choice(("", "", " ", "12", "%%", "%*d,"))
    pattern = f"{before}%{star}{width}{conversion}" + ("" if star else "%n")
    target, count = ctypes.create_string_buffer(64), ctypes.c_short(-1)
    host_pattern = pattern.replace("%n", "%hn").encode()
    result = LIBC.sscanf(text.encode(), host_pattern, target, ctypes.byref(count))
    is_number = conversion[0] in "lf"
    value = f"{int.from_bytes(target.raw[:4], 'little'):x}" if is_number else target.value.decode()
    return f"{'n' if is_number else 't'} {pattern}|{text}", f"{result} {count.value} {value}"


def print_date(rng):
    """Often near New Year, where the weeks are counted in several ways."""
    when = rng.choice((rng.getrandbits(32), rng.randrange(1, 136) * 31556952 + rng.randint(-5, 5) * 86400))
    pattern = "|".join("%" + c for c in rng.sample("aAbBcCdDeFgGhHIjmMprRSTuUVwWxXyY", 6)) + "|%G-%V"
    return f"d {when:x} {pattern}", time.strftime(f" {pattern} {when:x}", time.gmtime(when))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bin_dir", type=Path)
    parser.add_argument("--cases", type=int, default=2000, help="of each kind")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    getcontext().prec = 250
    rng = random.Random(args.seed)
    cases = [parse_float(text) for text in ODD_TEXTS]
    for _ in range(args.cases):
        cases += print_float(rng), print_integer(rng), parse_float(float_text(rng)), parse_integer(rng)
        cases += scan(rng), print_date(rng)

    with tempfile.TemporaryDirectory() as scratch:
        source, image = Path(__file__).parent / "Inputs" / "convert_lines.c", Path(scratch) / "a.out"
        subprocess.run([args.bin_dir / "c2xx-cc", "--device=flat", source, "-o", image], check=True)
        answers = subprocess.run(
            [args.bin_dir / "c2xx-sim", f"--max-cycles={10**6 * len(cases)}", image],
            input="".join(f"{line}\n" for line, _ in cases),
            stdout=subprocess.PIPE, text=True, check=True,
        ).stdout.splitlines()  # fmt: skip
    wrong = [(case, answer) for case, answer in zip(cases, answers, strict=True) if answer != case[1]]
    for (line, expected), answer in wrong[:10]:
        print(f"{line!r} gave {answer!r}, not {expected!r}")
    print(f"{len(cases)} cases, {len(wrong)} wrong")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
