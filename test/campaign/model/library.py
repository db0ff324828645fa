"""The functions that a generated program need not define: intrinsics, a few of the C library, and
those of Inputs/harness.h."""

import math
from typing import Callable, NamedTuple

from .values import (FLOAT, INT, LLONG, LONG, ULLONG, ULONG, UNSIGNED, VOID, Type, float_bits,
                     pointer_to, read_bits, require, span)

POINTER = pointer_to(VOID)


class Function(NamedTuple):
    result: Type
    parameters: list
    call: Callable
    is_variadic: bool = False


class LongJump(Exception):
    """Its argument is the pointer to the jmp_buf."""


def long_jump(buffer, _):
    raise LongJump(buffer)


def saturating(type_, parameters, compute):
    return Function(type_, parameters, lambda *xs: max(type_.least, min(compute(*xs), type_.most)))


def sign_bits(type_):
    return Function(INT, [type_], lambda x: type_.bits - 1 - max(x, ~x).bit_length())


def bit_counts(suffix, type_):
    def unless_zero(count):
        return Function(INT, [type_], lambda x: require(x, "no bit is set") or count(x))
    return {
        f"__builtin_clz{suffix}": unless_zero(lambda x: type_.bits - x.bit_length()),
        f"__builtin_ctz{suffix}": unless_zero(lambda x: (x & -x).bit_length() - 1),
        f"__builtin_popcount{suffix}": Function(INT, [type_], int.bit_count),
        f"__builtin_parity{suffix}": Function(INT, [type_], lambda x: x.bit_count() & 1),
        f"__builtin_bswap{type_.bits}": Function(
            type_, [type_], lambda x: int.from_bytes(x.to_bytes(type_.bits // 8, "little"), "big")),
    }


def magnitude(type_):
    return Function(type_, [type_], lambda x: require(x != type_.least, "no magnitude") or abs(x))


def move(to, source, words):
    to[0][span(to, words)] = source[0][span(source, words)]


def copy(to, source, words):
    require(to[0] is not source[0] or abs(to[1] - source[1]) >= words, "an overlap")
    move(to, source, words)


def fill(to, word, words):
    to[0][span(to, words)] = [word] * words


def hash_of(pointer, words):
    total = 0
    for i in range(words):
        total = total * 33 + read_bits((pointer[0], pointer[1] + i), 1) & ULONG.most
    return total


def library(checked):
    """The checks append to the list `checked`."""
    return {
        "__sadd": saturating(INT, [INT, INT], lambda x, y: x + y),
        "__ssub": saturating(INT, [INT, INT], lambda x, y: x - y),
        "__sabs": saturating(INT, [INT], abs),
        "__lsadd": saturating(LONG, [LONG, LONG], lambda x, y: x + y),
        "__lssub": saturating(LONG, [LONG, LONG], lambda x, y: x - y),
        "__lsabs": saturating(LONG, [LONG], abs),
        "__sat16": saturating(INT, [LONG], lambda x: x),
        "__smpy": saturating(INT, [INT, INT], lambda x, y: x * y >> 15),
        "__lsmpy": saturating(LONG, [INT, INT], lambda x, y: x * y << 1),
        "__norm": sign_bits(INT),
        "__lnorm": sign_bits(LONG),
        **bit_counts("", UNSIGNED), **bit_counts("l", ULONG), **bit_counts("ll", ULLONG),
        "abs": magnitude(INT), "labs": magnitude(LONG), "llabs": magnitude(LLONG),
        "fabs": Function(FLOAT, [FLOAT], abs),
        "memcpy": Function(VOID, [POINTER, POINTER, UNSIGNED], copy),
        "memmove": Function(VOID, [POINTER, POINTER, UNSIGNED], move),
        "memset": Function(VOID, [POINTER, UNSIGNED, UNSIGNED], fill),
        "longjmp": Function(VOID, [POINTER, INT], long_jump),
        "opaque": Function(INT, [INT], lambda x: x),
        "check": Function(VOID, [ULONG], checked.append),
        "check_wide": Function(VOID, [ULLONG], lambda x: checked.extend(divmod(x, 1 << 32))),
        "check_float": Function(
            VOID, [FLOAT], lambda x: checked.append(ULONG.most if math.isnan(x) else float_bits(x))),
        "check_words": Function(VOID, [POINTER, UNSIGNED], lambda *xs: checked.append(hash_of(*xs))),
    }
