"""Parses types and expressions."""

import dataclasses
import re

from .operators import (Expression, assigned, binary, constant, converted, member, selected, unary)
from .values import (BOOL, FLOAT, INT, OCTETS, RANKED, VOID, WORD_BITS, Type, pointer_to, promoted, require, rounded)

TOKEN = re.compile(r"0x[\w.]+p[-+]?\w+|\w+|\.\.\.|<<=|>>=|\+\+|--|->|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|\S")
MEANINGLESS = re.compile(
    r"/\*.*?\*/|#pragma[^\n]*|INDIRECT\((\w+)\)"
    r"|\b(?:const|volatile|register|inline|ioport|__flash|NOINLINE)\b", re.DOTALL)
TYPE_WORDS = {*"void _Bool char short int long signed unsigned float double struct union".split(), *OCTETS}
LEVELS = ["||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"]
PRECEDENCE = {op: level for level, ops in enumerate(LEVELS) for op in ops.split()}
ASSIGNMENTS = {op + "=" for op in ["", *"+ - * / % & | ^ << >>".split()]}
VA_LIST = "va_list"  # with its name, the key of one in a frame


def number(token):
    if token.startswith("0x") and "p" in token:
        return constant(FLOAT, rounded(float.fromhex(token.rstrip("f"))))
    digits = token.upper().rstrip("UL")
    value, suffix = int(digits, 0), token.upper()[len(digits):]
    signs = [False] if "U" in suffix else [True, False] if "X" in digits else [True]
    return constant(next(type_ for type_ in RANKED[2 * suffix.count("L"):]
                         if type_.is_signed in signs and value <= type_.most), value)


def with_type(argument):
    """What `...` receives."""
    type_ = argument.type if argument.type.kind == "record" else promoted(argument.type)
    return lambda frame: (type_, argument.value(frame))


class ExpressionParser:
    def __init__(self, text, functions):
        self.tokens = TOKEN.findall(MEANINGLESS.sub(r" \1 ", text))[::-1]
        self.scopes, self.records, self.functions = [{}], {}, functions
        self.may_wrap = True

    def peek(self, ahead=0):
        return self.tokens[-1 - ahead]

    def accept(self, token):
        return self.peek() == token and self.tokens.pop()

    def expect(self, token):
        require(self.accept(token), f"no {token}")

    def listed(self, parse, closer):
        items = []
        while not self.accept(closer):
            items.append(parse())
            require(self.accept(",") or self.peek() == closer, "no comma")
        return items

    def base_type(self):
        words = []
        while self.peek() in TYPE_WORDS:
            words.append(self.tokens.pop())
        require(words, "no type")
        if words[0] in ("struct", "union"):
            tag = self.tokens.pop()
            if self.accept("{"):
                self.records[tag] = self.record(words[0] == "union")
            return self.records[tag]
        named = {"void": VOID, "_Bool": BOOL, "float": FLOAT, "double": FLOAT, **OCTETS}.get(words[-1])
        return named or RANKED[2 * words.count("long") + ("unsigned" in words)]

    def pointers(self, type_):
        while self.accept("*"):
            type_ = pointer_to(type_)
        return type_

    def dimensions(self, element):
        if not self.accept("["):
            return element
        count = self.closed_by("]").value(None)
        element = self.dimensions(element)
        return Type("array", count * element.words, target=element)

    def declarator(self, base):
        type_, name = self.pointers(base), self.tokens.pop()
        require(name.isidentifier(), "no name")
        return name, self.dimensions(type_)

    def record(self, is_union):
        """There is no padding. A bit-field may touch as many words as its type has, and one
        of an 8-bit type stays in the low half of a word."""
        members, end_bits, size_bits = {}, 0, 0
        while not self.accept("}"):
            name, type_ = self.declarator(self.base_type())
            bits = whole_bits = type_.words * WORD_BITS
            if is_field := self.accept(":"):
                bits, whole_bits = int(self.tokens.pop()), 8 if type_ in OCTETS.values() else whole_bits
            start_bits = 0 if is_union else end_bits
            if start_bits % WORD_BITS + bits > whole_bits:
                start_bits += -start_bits % WORD_BITS
            if is_field:
                type_ = dataclasses.replace(type_, bits=bits, shift=start_bits % WORD_BITS)
            members[name], end_bits = (start_bits // WORD_BITS, type_), start_bits + bits
            size_bits = max(size_bits, end_bits)
            self.expect(";")
        return Type("record", -(-size_bits // WORD_BITS), members=members)

    def closed_by(self, closer):
        inner = self.expression()
        self.expect(closer)
        return inner

    def expression(self):
        first = self.assignment()
        if not self.accept(","):
            return first
        rest = self.expression()
        return Expression(rest.type, lambda frame: (first.value(frame), rest.value(frame))[1])

    def assignment(self):
        left = self.conditional()
        if self.peek() not in ASSIGNMENTS:
            return left
        return assigned(left, self.tokens.pop()[:-1], self.assignment(), may_wrap=self.may_wrap)

    def conditional(self):
        test = self.infix(0)
        return selected(test, self.closed_by(":"), self.conditional()) if self.accept("?") else test

    def infix(self, level):
        left = self.prefix()
        while PRECEDENCE.get(self.peek(), -1) >= level:
            op = self.tokens.pop()
            left = binary(op, left, self.infix(PRECEDENCE[op] + 1), self.may_wrap)
        return left

    def prefix(self):
        if self.peek() in ("++", "--"):
            op = self.tokens.pop()[0]
            return assigned(self.prefix(), op, constant(INT, 1), may_wrap=self.may_wrap)
        if self.peek() in "+-~!*&":
            return unary(self.tokens.pop(), self.prefix())
        if self.peek() == "(" and self.peek(1) in TYPE_WORDS:
            self.expect("(")
            type_ = self.pointers(self.base_type())
            self.expect(")")
            return converted(self.prefix(), type_)
        return self.postfix(self.primary())

    def postfix(self, left):
        while self.peek() in ("[", ".", "->", "++", "--"):
            op = self.tokens.pop()
            if op == "[":
                left = unary("*", binary("+", left, self.closed_by("]")))
            elif op in ("++", "--"):
                left = assigned(left, op[0], constant(INT, 1), True, self.may_wrap)
            else:
                left = member(left if op == "." else unary("*", left), self.tokens.pop())
        return left

    def primary(self):
        token = self.tokens.pop()
        if token == "(":
            return self.closed_by(")")
        if token[0].isdigit():
            return number(token)
        if self.accept("("):
            return self.next_argument() if token == "va_arg" else self.call(self.functions[token])
        return next(scope[token] for scope in reversed(self.scopes) if token in scope)

    def call(self, function):
        given, named = self.listed(self.assignment, ")"), len(function.parameters)
        require(len(given) == named or function.is_variadic, "too many arguments")
        arguments = [converted(*pair).value for pair in zip(given[:named], function.parameters, strict=True)]
        arguments += map(with_type, given[named:])
        return Expression(function.result,
                          lambda frame: function.call(*[value(frame) for value in arguments]))

    def next_argument(self):
        """The rest of va_arg(LIST, TYPE)."""
        key = VA_LIST, self.tokens.pop()
        self.expect(",")
        type_ = self.base_type()
        self.expect(")")

        def take(frame):
            passed, value = next(frame[key])
            require(passed is type_, "an argument of another type")
            return value
        return Expression(type_, take)
