"""What our generators share: types and operands, and the making of a program out of cases.

A case is a piece of text that defines `void case@(void)`, and that ends each of its names at file
scope in @, which becomes its number. It is drawn again until the model finds it defined.
"""

import contextlib
import random
import struct
import textwrap
from pathlib import Path
from typing import NamedTuple

from model import Undefined, Unit
from toolchain import Program, ToolError, Unusable

INPUTS = Path(__file__).resolve().parent / "Inputs"
HARNESS = (INPUTS / "harness.h").read_text()
TEXT_BEGINS, TEXT_ENDS = "/* The cases */\n", "/* The model's results */\n"
MAX_TURNS_OF_CASE = 8000
MAX_DRAWS = 100


class Scalar(NamedTuple):
    name: str
    bits: int  # 0 for a float
    is_signed: bool = True

    @property
    def words(self):
        return -(-self.bits // 16) or 2

    @property
    def least(self):
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def most(self):
        return self.least + (1 << self.bits) - 1

    def literal(self, number):
        """Of the promoted type."""
        number = (number - self.least) % (1 << self.bits) + self.least
        suffix = "U" * (not self.is_signed and self.bits >= 16) + "L" * (self.words // 2)
        if number < 0:
            return f"({number + 1}{suffix} - 1)" if number == self.least else f"({number}{suffix})"
        return f"{number}{suffix}"

    def checked(self, text):
        return f"{ {0: 'check_float', 64: 'check_wide'}.get(self.bits, 'check')}({text});"


INT, UNSIGNED = Scalar("int", 16), Scalar("unsigned", 16, False)
LONG, ULONG = Scalar("long", 32), Scalar("unsigned long", 32, False)
LLONG, ULLONG = Scalar("long long", 64), Scalar("unsigned long long", 64, False)
BOOL, FLOAT = Scalar("_Bool", 1, False), Scalar("float", 0)
INT8, UINT8 = Scalar("int8_t", 8), Scalar("uint8_t", 8, False)
SMALL = [Scalar("char", 16), Scalar("signed char", 16), Scalar("unsigned char", 16, False),
         Scalar("short", 16), Scalar("unsigned short", 16, False)]


class Dice(random.Random):
    def chance(self, probability):
        return self.random() < probability

    def pick(self, *choices):
        return self.choice(choices)

    def number(self, type_):
        """An edge of the type, of a word, of an immediate field; or anything."""
        power, word = 1 << self.randrange(type_.bits + 1), self.pick(0, 1, 0x7FFF, 0x8000, 0xFFFF)
        near = self.pick(0, 0, type_.least, type_.most, power, -power, self.pick(255, 4096, -4096),
                         self.pick(0x7FFF, -0x8000, 0xFFFF)) + self.pick(-1, 0, 0, 1)
        number = self.pick(near, near, near, self.randint(-20, 20), self.randint(2, 1000),
                           self.getrandbits(type_.bits), self.randint(-power, power),
                           self.getrandbits(48) << 16 | word, word << 16 | self.getrandbits(16))
        return (number - type_.least) % (1 << type_.bits) + type_.least

    def literal(self, type_):
        if type_.bits:
            return type_.literal(self.number(type_))
        if self.chance(0.06):
            return self.pick("(0x1p0f / 0x0p0f)", "(-0x1p0f / 0x0p0f)", "(0x0p0f / 0x0p0f)")
        bits = self.pick(self.randrange(0x7F800000), self.randrange(0x3C000000, 0x48000000),
                         self.pick(0, 1, 0x7FFFFF, 0x800000, 0x3F800000, 0x4F000000, 0x7F7FFFFF))
        size = self.pick(struct.unpack("<f", struct.pack("<I", bits))[0], self.randrange(40) / 4)
        return f"({self.pick('', '-')}{size.hex()}f)"


def indented(text):
    """Lays out lines by their braces."""
    lines, depth = [], 0
    for line in filter(None, map(str.strip, text.splitlines())):
        lines.append("  " * (depth - line.startswith("}")) + line + "\n")
        depth += line.count("{") - line.count("}")
    return "".join(lines)


def assemble(harness, text, checked):
    table = textwrap.fill(", ".join(f"0x{value:X}" for value in [*checked, 0]), 100)
    return Program(
        f"{harness}{TEXT_BEGINS}{text}{TEXT_ENDS}__flash unsigned long expected[] = {{\n{table}}};\n"
        f"int main(void) {{\n  run_cases();\n  return checks_made != {len(checked)};\n}}\n", "")


def defined_case(dice, draw_case, number):
    """The text of a case, and what it checks."""
    for _ in range(MAX_DRAWS):
        with contextlib.suppress(Undefined):
            text = indented(draw_case(dice).replace("@", f"_{number}"))
            unit = Unit(text, MAX_TURNS_OF_CASE)
            unit.evaluate(f"case_{number}()")
            return text, unit.checked
    raise ToolError("the model refuses all that the generator writes")


def joined(cases):
    """The text that runs the cases, which are given by number."""
    calls = "".join(f"  case_{number}();\n" for number in cases)
    return "\n".join([*cases.values(), f"static void run_cases(void) {{\n{calls}}}\n"])


def make_program(seed, draw_case, case_count, harness=HARNESS):
    dice = Dice(seed)
    cases, checks = zip(*(defined_case(dice, draw_case, i) for i in range(case_count)))
    return assemble(harness, joined(dict(enumerate(cases))), sum(checks, []))


def reducible_texts(program):
    """Each case alone, which saves a reducer most of its work; then all of them."""
    text = program.source.partition(TEXT_BEGINS)[2].partition(TEXT_ENDS)[0]
    cases = text.split("\n\n")[:-1]
    return [joined({i: case + "\n"}) for i, case in enumerate(cases)] + [text]


def from_text(text, harness=HARNESS):
    try:
        unit = Unit(text)
        unit.evaluate("run_cases()")
    except Undefined as error:
        raise Unusable(error) from error
    return assemble(harness, text, unit.checked)
