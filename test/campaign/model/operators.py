"""What C's operators compute, as functions from typed expressions to typed expressions."""

import math
import operator
from typing import Callable, NamedTuple

from .values import (FLOAT, INT, Type, common, converter, load, pointer_to, promoted, require,
                     store, wrapper)


class Expression(NamedTuple):
    type: Type
    value: Callable
    place: Callable = None  # gives the pointer, if this is an lvalue


def constant(type_, number):
    return Expression(type_, lambda frame: number)


def at(type_, place):
    if type_.kind == "array":
        return Expression(pointer_to(type_.target), place)
    return Expression(type_, lambda frame: load(type_, place(frame)), place)


def applied(type_, function, *operands):
    x, y = operands[0].value, operands[-1].value
    if len(operands) == 1:
        return Expression(type_, lambda frame: function(x(frame)))
    return Expression(type_, lambda frame: function(x(frame), y(frame)))


def converted(operand, type_):
    convert = converter(operand.type, type_)
    return applied(type_, convert, operand) if convert else Expression(type_, operand.value)


def truth(operand):
    promoted(operand.type)
    return operand.value


def quotient(type_, x, y):
    if type_ is FLOAT:
        return x / y if y else x * math.copysign(math.inf, y)
    require(y and (x, y) != (type_.least, -1), "a division without a result")
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def distance(x, y):
    require(x[0] is y[0] and 0 <= x[1] <= len(x[0]) and 0 <= y[1] <= len(y[0]), "stray pointers")
    return x[1] - y[1]


PLAIN = {"+": operator.add, "-": operator.sub, "*": operator.mul,
         "&": operator.and_, "|": operator.or_, "^": operator.xor}
SHIFTS = {"<<": operator.lshift, ">>": operator.rshift}
COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
               ">": operator.gt, ">=": operator.ge}


def on_pointers(op, a, b):
    words = a.type.target.words
    if op in COMPARISONS:
        require(b.type.kind == "pointer", "a pointer against a number")
        return applied(INT, lambda x, y: int(COMPARISONS[op](distance(x, y), 0)), a, b)
    if op == "-" and b.type.kind == "pointer":
        return applied(INT, lambda x, y: distance(x, y) // words, a, b)
    require(op in "+-" and b.type.kind == "integer", "no pointer arithmetic")
    step = words if op == "+" else -words
    return applied(a.type, lambda x, y: (x[0], x[1] + y * step), a, b)


def shift(op, a, b):
    type_ = promoted(a.type)
    require(a.type.kind == b.type.kind == "integer", "a shift of a float")
    wrap = wrapper(type_)

    def compute(x, count):
        require(0 <= count < type_.bits, "a shift too far")
        return wrap(SHIFTS[op](x, count))
    return applied(type_, compute, a, b)


def binary(op, a, b, may_wrap=True):
    """Signed overflow wraps, as the compiler promises; but not in the step of a `for`."""
    if op in ("&&", "||"):
        x, y, decides = truth(a), truth(b), op == "||"
        return Expression(INT, lambda frame: int(decides if bool(x(frame)) == decides
                                                 else bool(y(frame))))
    if a.type.kind == "pointer":
        return on_pointers(op, a, b)
    if op in SHIFTS:
        return shift(op, a, b)
    type_ = common(a.type, b.type)
    a, b, wrap = converted(a, type_), converted(b, type_), wrapper(type_)
    if op in COMPARISONS:
        return applied(INT, lambda x, y: int(COMPARISONS[op](x, y)), a, b)
    require(type_ is not FLOAT or op in "+-*/", "logic on a float")
    if op == "/":
        return applied(type_, lambda x, y: wrap(quotient(type_, x, y)), a, b)
    if op == "%":
        return applied(type_, lambda x, y: x - y * quotient(type_, x, y), a, b)

    def compute(x, y):
        exact = PLAIN[op](x, y)
        require(may_wrap or not type_.is_signed or exact == wrap(exact), "a counter overflows")
        return wrap(exact)
    return applied(type_, compute, a, b)


def unary(op, a):
    if op == "&":
        require(a.place and a.type.shift is None, "no address")
        return Expression(pointer_to(a.type), a.place)
    if op == "*":
        require(a.type.kind == "pointer", "no pointer")
        return at(a.type.target, a.value)
    type_ = promoted(a.type)
    if op == "!":
        return applied(INT, lambda x: int(not x), a)
    wrap, compute = wrapper(type_), {"+": operator.pos, "-": operator.neg, "~": operator.invert}[op]
    return applied(type_, lambda x: wrap(compute(x)), a)


def selected(condition, a, b):
    if a.type.kind != "pointer":
        type_ = common(a.type, b.type)
        a, b = converted(a, type_), converted(b, type_)
    test = truth(condition)
    return Expression(a.type, lambda frame: (a.value if test(frame) else b.value)(frame))


def assigned(target, op, source, yields_old=False, may_wrap=True):
    """target = source, or with an `op`, target op= source."""
    require(target.place, "no lvalue")
    type_, held = target.type, [None, None]
    value = source.value
    if op:
        source = binary(op, Expression(type_, lambda frame: held[0]),
                        Expression(source.type, lambda frame: held[1]), may_wrap)
    new_value = converted(source, type_).value

    def run(frame):
        pointer = target.place(frame)
        if op:
            held[1] = value(frame)
            held[0] = load(type_, pointer)
        new = new_value(frame)
        store(type_, pointer, new)
        return held[0] if yields_old else new
    return Expression(type_, run)


def member(record, name):
    offset, type_ = record.type.members[name]

    def place(frame):
        memory, index = record.place(frame) if record.place else (record.value(frame), 0)
        return memory, index + offset
    return at(type_, place)
