"""Types, conversions and memory. An object is a list of words, and a pointer is (object, index)."""

import math
import struct
from dataclasses import dataclass

WORD_BITS, WORD_MASK = 16, 0xFFFF
NAN_WORD = object()  # the bits of a NaN are unspecified


class Undefined(Exception):
    """The text is not in the subset, or C gives it no one meaning."""


@dataclass(eq=False)
class Type:
    kind: str  # integer, float, pointer, array, record or void
    words: int = 1
    bits: int = 0
    is_signed: bool = False
    target: "Type" = None
    members: dict = None  # name: (offset, Type)
    shift: int = None  # of a bit-field

    @property
    def least(self):
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def most(self):
        return self.least + (1 << self.bits) - 1


def integer(bits, is_signed):
    return Type("integer", bits // WORD_BITS, bits, is_signed)


VOID, BOOL, FLOAT = Type("void"), Type("integer", 1, 1), Type("float", 2)
RANKED = [integer(bits, is_signed) for bits in (16, 32, 64) for is_signed in (True, False)]
INT, UNSIGNED, LONG, ULONG, LLONG, ULLONG = RANKED
OCTETS = {"int8_t": Type("integer", 1, 8, True), "uint8_t": Type("integer", 1, 8)}


def pointer_to(target):
    return Type("pointer", target=target)


def promoted(type_):
    """Arithmetic types only. A bit-field of more than a word counts as its declared type."""
    if type_.kind != "integer":
        require(type_ is FLOAT, "no number")
        return type_
    if type_.bits < WORD_BITS:
        return INT
    bits = WORD_BITS if type_.bits == WORD_BITS else type_.words * WORD_BITS
    return next(t for t in RANKED if (t.bits, t.is_signed) == (bits, type_.is_signed))


def common(a, b):
    a, b = promoted(a), promoted(b)
    return FLOAT if FLOAT in (a, b) else max(a, b, key=RANKED.index)


def require(holds, complaint):
    if not holds:
        raise Undefined(complaint)


def rounded(number):
    """To single precision. For + - * / it does no harm to have rounded to double precision first."""
    if isinstance(number, int) and number.bit_length() > 53:  # what is cut off sticks to a bit
        size = abs(number)
        number = math.copysign((size | (size & 0x7FF) + 0x7FF) & ~0x7FF, number)
    try:
        return struct.unpack("<f", struct.pack("<f", number))[0]
    except OverflowError:
        return math.copysign(math.inf, number)


def wrapper(type_):
    if type_ is FLOAT:
        return rounded
    least, mask = type_.least, (1 << type_.bits) - 1
    return lambda number: (number - least & mask) + least


def converter(source, target):
    """The function that converts a value, or None if it stays as it is."""
    if source is target or target is VOID or source.kind == target.kind == "pointer":
        return None
    promoted(source), promoted(target)
    if target is BOOL:
        return lambda number: int(number != 0)
    if source is FLOAT:
        def truncate(number):
            require(target.least - 1 < number < target.most + 1, "a float out of range")
            return int(number)
        return truncate
    if target is not FLOAT and target.least <= source.least and source.most <= target.most:
        return None
    return wrapper(target)


def span(pointer, words):
    memory, index = pointer
    require(0 <= index <= len(memory) - words, "out of bounds")
    return slice(index, index + words)


def read_bits(pointer, words):
    bits = 0
    for word in reversed(pointer[0][span(pointer, words)]):
        require(type(word) is int, "no number has been stored")
        bits = bits << WORD_BITS | word
    return bits


def write_bits(pointer, words, bits):
    pointer[0][span(pointer, words)] = [bits >> WORD_BITS * i & WORD_MASK for i in range(words)]


def field_words(type_):
    return -(-(type_.shift + type_.bits) // WORD_BITS)


def load(type_, pointer):
    if type_.kind == "integer":
        if type_.shift is None:
            bits = read_bits(pointer, type_.words) & (1 << type_.bits) - 1
        else:
            bits = read_bits(pointer, field_words(type_)) >> type_.shift & (1 << type_.bits) - 1
        return bits - (bits >> type_.bits - 1 << type_.bits) if type_.is_signed else bits
    words = pointer[0][span(pointer, type_.words)]
    if type_.kind == "pointer":
        require(type(words[0]) is tuple, "no pointer has been stored")
        return words[0]
    if type_ is not FLOAT:
        return words
    if words == [NAN_WORD, NAN_WORD]:
        return math.nan
    return struct.unpack("<f", struct.pack("<I", read_bits(pointer, 2)))[0]


def store(type_, pointer, value):
    if type_.shift is not None:
        words, mask = field_words(type_), (1 << type_.bits) - 1 << type_.shift
        write_bits(pointer, words, read_bits(pointer, words) & ~mask | value << type_.shift & mask)
    elif type_.kind == "integer":
        write_bits(pointer, type_.words, value)
    elif type_ is FLOAT and not math.isnan(value):
        write_bits(pointer, 2, float_bits(value))
    else:
        words = [NAN_WORD] * 2 if type_ is FLOAT else [value] if type_.kind == "pointer" else value
        pointer[0][span(pointer, type_.words)] = words


def float_bits(number):
    return struct.unpack("<I", struct.pack("<f", number))[0]
