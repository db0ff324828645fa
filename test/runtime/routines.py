"""The routines that campaign.py runs: how each is called, and what the host says it must give."""

import ctypes
import ctypes.util
import math
import operator
from collections import namedtuple

from operands import (FLOAT_PAIRS, INFINITY, SIGN, Operands, angles, below, bits_of,
                      cancelling_triples, counts, floats, integers, powers, together, value_of)  # fmt: skip

Routine = namedtuple("Routine", "group name convention operands error tolerance")

# place(operands...) gives ACC and the stack, which has `pushed` words and perhaps one above them.
# take(reply) finds the result. `pointer` is the word of the stack that gets a buffer's address.
Convention = namedtuple("Convention", "place pushed stack_after take is_helper pointer")


def words(value, count=2):
    return [value >> 16 * i & 0xFFFF for i in range(count)]


def in_acc(reply):
    return reply.acc


def on_stack(reply):
    return reply.stack


def helper(place, pushed, stack_after=0, take=in_acc):
    return Convention(place, pushed, stack_after, take, True, -1)


def c_function(*sizes, long_long=False):
    """`sizes` are the words of the arguments. A long long is returned through a pointer."""

    def place(*values):
        return 0, [w for value, size in zip(values[::-1], sizes[::-1]) for w in words(value, size)]

    if long_long:
        return Convention(place, sum(sizes) + 1, sum(sizes) + 1, lambda r: r.buffer, False, sum(sizes))
    return Convention(place, sum(sizes), sum(sizes), in_acc, False, -1)


JUNK = 0x5A5A0000  # for the half of ACC that a helper must ignore
ACC = helper(lambda a: (a, []), 0)
ACC_AND_WORD = helper(lambda a, b: (a, [b]), 1)
LOW_AND_WORD = helper(lambda a, b: (a | JUNK, [b]), 1)
ACC_AND_LONG = helper(lambda a, b: (a, words(b)), 2)
STACKED = helper(lambda a: (0, words(a)), 2)
TWO_STACKED = helper(lambda a, b: (0, words(b) + words(a)), 4)


def signed(value, bits):
    return value - (value >> bits - 1 << bits)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def remainder(a, b):
    return a - b * quotient(a, b)


def on_signed(operation, bits):
    return lambda a, b: operation(signed(a, bits), signed(b, bits))


def exact(group, name, convention, operands, model, bits=32):
    def error(result, case):
        return result != model(*case) % (1 << bits)

    return Routine(group, name, convention, operands, error, 0)


def is_nan(bits):
    return bits & ~SIGN > INFINITY


def exact_float(group, name, convention, operands, model):
    """Bit for bit, but that any NaN is as good as another: hosts differ in those too."""

    def error(result, case):
        expected = model(*case)
        return result != expected and not (is_nan(result) and is_nan(expected))

    return Routine(group, name, convention, operands, error, 0)


def arithmetic(operation):
    """A double has enough bits that rounding twice does no harm."""
    return lambda a, b: bits_of(operation(value_of(a), value_of(b)))


def ieee_divide(a, b):
    return a / b if b != 0 else a * math.copysign(math.inf, b)


def float_of_integer(value):
    """Cuts the value to what a double holds without changing how it rounds."""
    excess = max(abs(value).bit_length() - 53, 0)
    kept = abs(value) >> excess
    return bits_of(math.copysign((kept | (kept << excess != abs(value))) << excess, value))


def truncated(a):
    return int(value_of(a))


def clamped(a):
    return min(max(truncated(a), 0), 0xFFFF)


def order(unordered):
    def model(a, b):
        x, y = value_of(a), value_of(b)
        return -1 if x < y else 1 if x > y else 0 if x == y else unordered

    return model


def relation(operation):
    return lambda a, b: operation(value_of(a), value_of(b))


INT, LONG, LONG_LONG = integers(16), integers(32), integers(64)
INT_PAIRS = together(INT, integers(16, 8))
LONG_DIVISION = together(integers(32, 24), integers(32, 14, zero=False))
BY_INT = together(integers(32, 24), integers(16, 14, zero=False))
BY_DIGIT = together(integers(32, 24), counts(1, 0x8001))
LONG_LONG_DIVISION = together(LONG_LONG, integers(64, 31, zero=False))
LONG_SHIFT, LONG_LONG_SHIFT = together(LONG, counts(0, 32)), together(LONG_LONG, counts(0, 64))
BINARY_64, SHIFT_64 = c_function(4, 4, long_long=True), c_function(4, 1, long_long=True)

ARITHMETIC = {"ADD": operator.add, "SUB": operator.sub, "MUL": operator.mul, "DIV": ieee_divide}
RELATIONS = {name: getattr(operator, name.lower()) for name in ("EQ", "NE", "LE", "LT", "GE", "GT")}


def shift_right_signed(bits):
    return lambda a, n: signed(a, bits) >> n


# fmt: off
INTEGER = [exact("integer", *row) for row in [
    ("I$$DIV", LOW_AND_WORD, INT_PAIRS, on_signed(lambda a, b: quotient(a, b) if b else 0x7FFF, 16)),
    ("I$$MOD", LOW_AND_WORD, INT_PAIRS, on_signed(lambda a, b: remainder(a, b) if b else 0, 16)),
    ("I$$UDIV", LOW_AND_WORD, INT_PAIRS, lambda a, b: a // b if b else 0xFFFF),
    ("I$$UMOD", LOW_AND_WORD, INT_PAIRS, lambda a, b: a % b if b else 0),
    ("L$$DIVS", ACC_AND_LONG, LONG_DIVISION, on_signed(quotient, 32)),
    ("L$$MODS", ACC_AND_LONG, LONG_DIVISION, on_signed(remainder, 32)),
    ("L$$DIVU", ACC_AND_LONG, LONG_DIVISION, operator.floordiv),
    ("L$$MODU", ACC_AND_LONG, LONG_DIVISION, operator.mod),
    ("L$$DIVSW", ACC_AND_WORD, BY_INT, lambda a, b: quotient(signed(a, 32), signed(b, 16))),
    ("L$$MODSW", ACC_AND_WORD, BY_INT, lambda a, b: remainder(signed(a, 32), signed(b, 16))),
    ("L$$DIVUW", ACC_AND_WORD, BY_DIGIT, operator.floordiv),
    ("L$$MODUW", ACC_AND_WORD, BY_DIGIT, operator.mod),
    ("L$$MUL", ACC_AND_LONG, together(LONG, LONG), operator.mul),
    ("L$$SHL", ACC_AND_WORD, LONG_SHIFT, operator.lshift),
    ("L$$SHRS", ACC_AND_WORD, LONG_SHIFT, shift_right_signed(32)),
    ("L$$SHRU", ACC_AND_WORD, LONG_SHIFT, operator.rshift),
    ("L$$CLZ", ACC, LONG, lambda a: 32 - a.bit_length()),
    ("L$$POPCOUNT", ACC, LONG, lambda a: bin(a).count("1")),
    ("___mul64", BINARY_64, together(LONG_LONG, LONG_LONG), operator.mul, 64),
    ("___shl64", SHIFT_64, LONG_LONG_SHIFT, operator.lshift, 64),
    ("___ashr64", SHIFT_64, LONG_LONG_SHIFT, shift_right_signed(64), 64),
    ("___lshr64", SHIFT_64, LONG_LONG_SHIFT, operator.rshift, 64),
    ("___sdiv64", BINARY_64, LONG_LONG_DIVISION, on_signed(quotient, 64), 64),
    ("___srem64", BINARY_64, LONG_LONG_DIVISION, on_signed(remainder, 64), 64),
    ("___udiv64", BINARY_64, LONG_LONG_DIVISION, operator.floordiv, 64),
    ("___urem64", BINARY_64, LONG_LONG_DIVISION, operator.mod, 64),
]]

FLOAT = [
    *(exact_float("float", f"F$${name}A", ACC_AND_LONG, FLOAT_PAIRS, arithmetic(operation))
      for name, operation in ARITHMETIC.items()),
    *(exact_float("float", f"F$${name}F", ACC_AND_LONG, FLOAT_PAIRS, arithmetic(ARITHMETIC[name]))
      for name in ("ADD", "SUB", "MUL")),
    *(exact("float", *row) for row in [
        ("F$$CMPL", ACC_AND_LONG, FLOAT_PAIRS, order(-1)),
        ("F$$CMPG", ACC_AND_LONG, FLOAT_PAIRS, order(1)),
        ("F$$FROML", ACC, integers(32, 12), lambda a: bits_of(signed(a, 32))),
        ("F$$FROMUL", ACC, integers(32, 12), bits_of),
        ("F$$TOL", ACC, below(1 << 32), truncated),
        ("F$$TOU", ACC, below(1 << 34), clamped),
        ("___float_from_s64", c_function(4), LONG_LONG, lambda a: float_of_integer(signed(a, 64))),
        ("___float_from_u64", c_function(4), LONG_LONG, float_of_integer),
        ("___float_to_s64", c_function(2, long_long=True), below(1 << 63), truncated, 64),
        ("___float_to_u64", c_function(2, long_long=True), below(1 << 64, False), truncated, 64),
    ]),
]

REVERSED_AND_COUNT = helper(lambda a, n: (n, words(a)[::-1]), 2)
PUSHING = helper(lambda a: (a, []), 0, 2, on_stack)
PUSHING_LOW = helper(lambda a: (a | JUNK, []), 0, 2, on_stack)
KEEPING = STACKED._replace(stack_after=2)
ONE = bits_of(1.0)

TI = [
    *(exact_float("ti", f"F$${name}", TWO_STACKED._replace(stack_after=2, take=on_stack),
                  FLOAT_PAIRS, arithmetic(operation)) for name, operation in ARITHMETIC.items()),
    exact_float("ti", "F$$INCR", KEEPING, floats(), lambda a: arithmetic(operator.add)(a, ONE)),
    exact_float("ti", "F$$DECR", KEEPING, floats(), lambda a: arithmetic(operator.sub)(a, ONE)),
    *(exact("ti", f"F$${name}", TWO_STACKED, FLOAT_PAIRS, relation(operation))
      for name, operation in RELATIONS.items()),
    *(exact("ti", *row) for row in [
        ("F$$COMPARE", helper(lambda n, a, b: (n, words(b) + words(a)), 4),
         together(counts(0, 6), FLOAT_PAIRS._replace(edges=FLOAT_PAIRS.edges[::7])),
         lambda n, a, b: relation([*RELATIONS.values()][n])(a, b)),
        ("F$$NEG", KEEPING._replace(take=on_stack), floats(), lambda a: a and a ^ SIGN),
        ("F$$ZERO", STACKED, floats(), bool),
        ("F$$ITOF", PUSHING_LOW, INT, lambda a: bits_of(signed(a, 16))),
        ("F$$UTOF", PUSHING_LOW, INT, bits_of),
        ("F$$LTOF", PUSHING, LONG, lambda a: bits_of(signed(a, 32))),
        ("F$$ULTOF", PUSHING, LONG, bits_of),
        ("F$$FTOI", STACKED, below(1 << 15), truncated),
        ("F$$FTOU", STACKED, below(1 << 34), clamped),
        ("F$$FTOL", STACKED, below(1 << 32), truncated),
        ("L$$MPY", helper(lambda a, b: (a, words(b) + words(b, 1)), 2), together(LONG, LONG),
         operator.mul),
        ("L$$SL", helper(lambda a, n: (0, words(a) + [n | 0x40]), 2), LONG_SHIFT, operator.lshift),
        ("L$$SRS", REVERSED_AND_COUNT, LONG_SHIFT, shift_right_signed(32)),
        ("L$$SRU", REVERSED_AND_COUNT, LONG_SHIFT, operator.rshift),
    ]),
]
# fmt: on

LIBM = ctypes.CDLL(ctypes.util.find_library("m"))


def host_function(name, c_type, sizes):
    """From the host's C library, which unlike Python's has every special case of IEEE 754."""
    function = LIBM[name]
    function.restype = c_type
    function.argtypes = [c_type if size == 2 else ctypes.c_int for size in sizes]

    def model(*case):
        return function(*(value_of(x) if n == 2 else signed(x, 16) for x, n in zip(case, sizes)))

    return model


def ulps(result, true):
    """Between a float and the true value. Zeros, infinities and NaNs must be exactly right."""
    nearest = bits_of(true)
    if is_nan(result) or is_nan(nearest):
        return 0 if is_nan(result) and is_nan(nearest) else math.inf
    if (result ^ nearest) & SIGN:
        return math.inf
    if true == 0 or INFINITY in (result & ~SIGN, nearest & ~SIGN):
        return 0 if result == nearest else math.inf
    return abs(value_of(result) - true) / 2.0 ** max(math.frexp(true)[1] - 24, -149)


def approximate(name, operands, sizes=(2,)):
    model = host_function(name, ctypes.c_double, sizes)

    def error(result, case):
        return ulps(result, model(*case))

    return Routine("math", f"_{name}", c_function(*sizes), operands, error, 1)


def rounded_once(name, operands, sizes=(2,)):
    model = host_function(name + "f", ctypes.c_float, sizes)
    return exact_float("math", f"_{name}", c_function(*sizes), operands, lambda *x: bits_of(model(*x)))


POSITIVE, UNIT, SMALL = floats(0, 1000), floats(-1, 1), floats(-10, 10)

# fmt: off
MATH = [
    rounded_once("sqrt", POSITIVE),
    *(approximate(name, angles()) for name in ("sin", "cos", "tan")),
    *(approximate(name, UNIT) for name in ("asin", "acos", "atanh", "expm1", "log1p")),
    *(approximate(name, SMALL) for name in ("atan", "sinh", "cosh", "tanh", "asinh")),
    *(approximate(name, floats(-104, 89)) for name in ("exp", "exp2")),
    *(approximate(name, POSITIVE) for name in ("log", "log2", "log10", "cbrt", "acosh")),
    *(approximate(name, FLOAT_PAIRS, (2, 2)) for name in ("atan2", "hypot")),
    approximate("pow", powers(), (2, 2)),
    *(rounded_once(name, floats()) for name in ("fabs", "floor", "ceil", "trunc", "round", "rint", "logb")),
    *(rounded_once(name, FLOAT_PAIRS, (2, 2)) for name in ("fmod", "remainder", "nextafter", "fdim")),
    rounded_once("ldexp", together(floats(), counts(-300, 300)), (2, 1)),
    rounded_once("fma", cancelling_triples(), (2, 2, 2)),
]
# fmt: on

ROUTINES = INTEGER + FLOAT + TI + MATH
NOTHING = exact("", "___c2xx_nothing", c_function(), Operands([()], None, None), None)
