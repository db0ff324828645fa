"""Operands for campaign.py, as bit patterns: edge cases, hard random ones, and everyday ones."""

import math
import struct
from collections import namedtuple
from itertools import product

Operands = namedtuple("Operands", "edges any usual")

SIGN, INFINITY, NAN = 0x80000000, 0x7F800000, 0x7FC00000
AS_FLOAT, AS_BITS = struct.Struct("<f"), struct.Struct("<I")


def value_of(bits):
    return AS_FLOAT.unpack(AS_BITS.pack(bits))[0]


def bits_of(value):
    """The nearest float."""
    try:
        return AS_BITS.unpack(AS_FLOAT.pack(value))[0]
    except OverflowError:
        return INFINITY | (SIGN if value < 0 else 0)


def together(*parts):
    """Operands that do not depend on each other."""
    return Operands(
        [sum(case, ()) for case in product(*(part.edges for part in parts))],
        lambda rng: sum((part.any(rng) for part in parts), ()),
        lambda rng: sum((part.usual(rng) for part in parts), ()),
    )


def pattern(rng, bits):
    """Random bits, often with long runs, which is what carries and ties need."""
    kind = rng.getrandbits(2)
    if kind < 2:
        return rng.getrandbits(bits)
    if kind == 2:
        low = rng.randrange(bits)
        return rng.getrandbits(bits) >> low << low
    value = -rng.getrandbits(1)
    for _ in range(3):
        value ^= (1 << rng.randrange(bits + 1)) - 1
    return value % (1 << bits)


def integers(bits, usual_bits=None, zero=True):
    mask = (1 << bits) - 1
    steps = {(1 << n) + d for n in (0, 2, 15, 16, 24, 25, 31, 32, 63) if n < bits for d in (-1, 0, 1)}
    edges = sorted({sign * step & mask for step in steps for sign in (1, -1) if step or zero})

    def any_integer(rng):
        value = pattern(rng, bits) >> rng.randrange(bits) * rng.getrandbits(1)
        value = -value & mask if rng.getrandbits(2) == 0 else value
        return (value if value or zero else 1,)

    return Operands(
        [(edge,) for edge in edges],
        any_integer,
        lambda rng: (rng.randrange(1, 1 << (usual_bits or bits - 1)),),
    )


def counts(low, high):
    def one(rng):
        return (rng.randrange(low, high) & 0xFFFF,)

    return Operands([(n & 0xFFFF,) for n in range(low, high, (high - low) // 65 + 1)], one, one)


FLOAT_EDGES = [
    sign | magnitude
    for sign in (0, SIGN)
    for magnitude in (0, 1, 3, 0x400000, 0x7FFFFF, 0x800000, 0x800001, 0x33800000, 0x3F000000,
                      0x3F7FFFFF, 0x3F800000, 0x3F800001, 0x3FC00000, 0x40000000, 0x40400000,
                      0x47000000, 0x4B7FFFFF, 0x4F000000, 0x7F000000, 0x7F7FFFFF, INFINITY,
                      INFINITY + 1, NAN, 0x7FFFFFFF)
]  # fmt: skip


def random_float(rng, exponent):
    return rng.getrandbits(1) << 31 | min(max(exponent, 0), 255) << 23 | pattern(rng, 23)


def floats(low=-100.0, high=100.0):
    """Any float; half of them from the range in which a function is usually called."""

    def usual(rng):
        return (bits_of(rng.uniform(low, high)),)

    def any_float(rng):
        kind = rng.getrandbits(2)
        if kind < 2:
            return usual(rng)
        return (random_float(rng, rng.randrange(-4, 258) if kind == 2 else rng.randrange(100, 162)),)

    return Operands([(edge,) for edge in FLOAT_EDGES], any_float, usual)


def below(limit, signed=True):
    """Floats that an integer type can hold."""

    def fits(case):
        return (-limit if signed else -1) < value_of(case[0]) < limit

    def any_float(rng):
        while not fits(case := (random_float(rng, rng.randrange(120, 127 + limit.bit_length())),)):
            pass
        return case

    everything = floats(0, 1000)
    return Operands(list(filter(fits, everything.edges)), any_float, everything.usual)


def related_floats(rng):
    """Two floats, whose sum, product or quotient is likely to cancel, overflow or underflow."""
    exponent = rng.choice((rng.randrange(-4, 258), rng.randrange(92, 164)))
    a = random_float(rng, exponent)
    kind = rng.getrandbits(3)
    if kind == 0:
        return a, (a + rng.randint(-300, 300)) % SIGN | rng.getrandbits(1) << 31
    near = (exponent, exponent, 127 - exponent, 381 - exponent, exponent + 127, exponent - 127)
    other = near[kind - 1] + rng.randint(-34, 34) if kind < 7 else rng.randrange(256)
    return a, random_float(rng, other)


FLOAT_PAIRS = together(floats(), floats())._replace(any=related_floats)


def angles():
    """Also the floats nearest to multiples of pi/2, where reduction loses most."""
    plain = floats(-2 * math.pi, 2 * math.pi)

    def any_angle(rng):
        turns = rng.getrandbits(rng.randrange(1, 30))
        return plain.any(rng) if rng.getrandbits(2) else (bits_of(turns * math.pi / 2),)

    hardest = [(0x6F79BE45,), (0x50A3E87F,), (0x437CE5F1,)]
    return Operands(plain.edges + hardest, any_angle, plain.usual)


def powers():
    """Also bases near 1 with huge powers, which magnify an error in the logarithm."""
    plain = together(floats(0, 100), floats(-5, 5))

    def any_power(rng):
        if rng.getrandbits(1):
            return plain.any(rng)
        base = bits_of(1.0) + rng.choice((1, -1)) * rng.randint(1, 1 << rng.randrange(25))
        return base, bits_of(rng.uniform(-150, 128) / math.log2(value_of(base)))

    return plain._replace(any=any_power)


def cancelling_triples():
    """For fma: the third is often nearly the negated product."""
    plain = together(floats(), floats(), floats())

    def any_triple(rng):
        a, b = related_floats(rng)
        if rng.getrandbits(1):
            return a, b, *floats().any(rng)
        return a, b, (bits_of(-value_of(a) * value_of(b)) + rng.randint(-2, 2)) % (1 << 32)

    return Operands(plain.edges[::211], any_triple, plain.usual)
