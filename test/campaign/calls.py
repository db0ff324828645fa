"""Programs that check calls and frames.

A case is a chain of functions, each of which calls earlier ones or itself: directly, through a
pointer, within the arguments of another call, or as its last act. They have no effect but their
result, so that the order of evaluation does not matter. The chain is often deeper than the hardware
stack, and some frames are larger than an address register can cross in one step.
"""

from typing import NamedTuple

import generated
from formulas import Formulas
from generated import BOOL, FLOAT, INT, INT8, LLONG, LONG, UINT8, ULONG, UNSIGNED, from_text, reducible_texts

__all__ = ["from_text", "make", "reducible_texts"]

CASES = 5
ROWS = 7


class Record(NamedTuple):
    name: str
    members: list  # (text, Scalar)


class Signature(NamedTuple):
    name: str
    result: object
    parameters: list  # of Scalar or Record
    is_variadic: bool = False  # then nothing converts the arguments


def declarations(parameters):
    return [f"{type_.name} p{i}" for i, type_ in enumerate(parameters)]


class Body:
    """What one function has at hand."""

    def __init__(self, case, parameters):
        self.case, self.dice = case, case.dice
        self.operands, self.wholes, self.lines = list(case.globals), [], []
        self.formulas = Formulas(self.dice, case.scalars, self.operands)
        for i, type_ in enumerate(parameters):
            self.learn(f"p{i}", type_)

    def learn(self, name, type_):
        self.wholes.append((name, type_))
        parts = type_.members if isinstance(type_, Record) else [("", type_)]
        self.operands += [(name + text, scalar) for text, scalar in parts]

    def value(self, type_, depth=0):
        dice = self.dice
        callees = [f for f in self.case.functions if f.result == type_]
        if depth and callees and dice.chance(0.25):
            return self.call(dice.choice(callees), depth - 1)
        at_hand = [name for name, known in self.wholes if known == type_]
        if isinstance(type_, Record):
            return dice.choice(at_hand + [f"{type_.name.split()[1]}s[{dice.pick(0, 1, 'opaque(1)')}]"])
        if at_hand and dice.chance(0.4):
            return dice.choice(at_hand)
        return self.formulas.for_type(type_, dice.pick(0, 0, 1))

    def call(self, callee, depth=1):
        target = f"INDIRECT({callee.name})" if self.dice.chance(0.08) else callee.name
        arguments = (f"({type_.name})" * (callee.is_variadic and not isinstance(type_, Record)) + self.value(type_, depth)
                     for type_ in callee.parameters)
        return f"{target}({', '.join(arguments)})"

    def callee(self):
        return self.dice.pick(self.case.functions[-1], self.dice.choice(self.case.functions))

    def add_result(self):
        callee, name = self.callee(), f"v{len(self.lines)}"
        line = f"{callee.result.name} {name} = {self.call(callee)};"
        if self.dice.chance(0.25):
            again = self.dice.pick(f"if {self.formulas.condition(1)}", "for (int i = 0; i < 2; i++)")
            self.learn(name, callee.result)
            line += f"\n{again} {name} = {self.call(callee, 0)};"
        else:
            self.learn(name, callee.result)
        self.lines.append(line)

    def add_variable(self):
        type_, name = self.dice.choice(self.case.types), f"v{len(self.lines)}"
        self.lines.append(f"{self.dice.pick('', '', 'volatile ')}{type_.name} {name} = {self.value(type_)};")
        self.learn(name, type_)

    def add_array(self):
        dice, name = self.dice, f"v{len(self.lines)}"
        size = dice.pick(3, 3, 20, 130, 300)
        self.lines += [f"int {name}[{size}];", f"{name}[0] = {self.value(INT)};",
                       f"put@({name} + {size - 1}, {self.value(INT)});"]
        self.operands += [(f"{name}[0]", INT), (f"{name}[{size - 1}]", INT)]

    def add_loop(self):
        """It wants many registers, or with a call in it those that calls preserve."""
        dice, name = self.dice, f"v{len(self.lines)}"
        terms = [f"row{row}@[i]" for row in range(dice.randint(1, ROWS))]
        callees = [f for f in self.case.functions[:4] if f.result in (INT, UNSIGNED, LONG)]
        terms += [self.call(dice.choice(callees), 0)] if callees and dice.chance(0.5) else []
        self.lines += [f"int {name} = 0;", f"for (int i = 0; i <= ((int){self.value(INT)} & 2); i++)",
                       f"{name} += {' ^ '.join(terms)};"]
        self.learn(name, INT)

    def change_parameter(self):
        if self.wholes:
            name, type_ = self.dice.choice(self.wholes)
            self.lines.append(f"{name} = {self.value(type_, 1)};")

    def add_steps(self, count):
        for _ in range(count):
            self.dice.pick(*[self.add_result] * 4 * bool(self.case.functions), self.add_variable, self.add_array,
                           self.add_loop, self.change_parameter)()

    def checked_call(self, callee, after=""):
        name = f"v{len(self.lines)}"
        self.lines.append(f"{callee.result.name} {name} = {self.call(callee)};{after}")
        known = len(self.operands)
        self.learn(name, callee.result)
        self.lines += [type_.checked(text) for text, type_ in self.operands[known:]]

    def result(self, type_):
        """It depends on most of what is at hand."""
        terms = [text for text, scalar in self.operands if scalar.bits and self.dice.chance(0.7)]
        mixed = " + ".join(f"{term} * {self.dice.pick(1, 1, 3)}" for term in terms[-8:]) or "1"
        if isinstance(type_, Record):
            member = self.dice.choice(type_.members)[0]
            return f"{type_.name} r = {self.value(type_)};\nr{member} = {mixed};\nreturn r;"
        return f"return {mixed};" if type_.bits > 1 else f"return ({mixed}) % 7 > {self.value(type_)};"


class CallCase:
    def __init__(self, dice):
        self.dice, self.functions = dice, []
        self.scalars = dice.pick([INT, UNSIGNED], [INT, INT, UNSIGNED, LONG], [INT, UNSIGNED, LONG, ULONG, BOOL],
                                 [INT, LONG, LLONG, FLOAT], [INT8, UINT8, INT, LONG])
        self.globals = [("g@", INT)]
        self.lines = [f"int g@ = {dice.literal(INT)};", "static NOINLINE void put@(int *at, int x) { *at = x; }"]
        self.lines += [f"int row{i}@[3] = {{{', '.join(dice.literal(INT) for _ in range(3))}}};" for i in range(ROWS)]
        self.types = self.scalars * 2 + [self.new_record(f"of{i}@") for i in range(dice.pick(0, 0, 1, 2))]

    def new_record(self, tag):
        dice = self.dice
        first, rest, count = dice.choice(self.scalars), dice.pick(INT, LONG), dice.pick(0, 1, 2, 5, 20)
        values = [dice.literal(first) + f", {{{', '.join(dice.literal(rest) for _ in range(count))}}}" * bool(count)
                  for _ in range(2)]
        self.lines += [f"struct {tag} {{ {first.name} a; {f'{rest.name} b[{count}];' * bool(count)} }};",
                       f"struct {tag} {tag}s[2] = {{{{{values[0]}}}, {{{values[1]}}}}};"]
        return Record(f"struct {tag}", [(".a", first)] + [(".b[0]", rest), (f".b[{count - 1}]", rest)] * bool(count))

    def add_function(self):
        dice, name = self.dice, f"f{len(self.functions)}@"
        forwards = self.functions and dice.chance(0.3)
        if forwards:
            model = dice.pick(self.functions[-1], dice.choice(self.functions))
            result = model.result if isinstance(model.result, Record) or not model.result.bits else dice.pick(
                model.result, model.result, INT, UNSIGNED, LONG)
            signature = Signature(name, result, model.parameters + [INT] * dice.pick(0, 0, 0, 1))
        else:
            signature = Signature(name, dice.choice(self.types), dice.choices(self.types, k=dice.pick(0, 1, 1, 2, 2, 3, 4, 7)))
        body = Body(self, signature.parameters)
        body.add_steps(dice.pick(0, 1) if forwards else dice.randint(1, 4))
        if signature.parameters[:1] == [INT] and not forwards and dice.chance(0.3):
            arguments = ", ".join(["depth - 1", *map(body.value, signature.parameters[1:])])
            body.lines = ["int depth = p0;", *body.lines, dice.pick(
                f"if (depth & 3) return {name}({arguments});",
                f"{signature.result.name} inner = {body.value(signature.result)};\nif (depth & 3) inner = {name}({arguments});")]
            if "inner" in body.lines[-1]:
                body.learn("inner", signature.result)
        end = body.result(signature.result)
        if forwards:
            passed = ", ".join(f"p{i}" if dice.chance(0.9) else body.value(t) for i, t in enumerate(model.parameters))
            end = f"if {body.formulas.condition(1)} {{\n{end}\n}}\n" * dice.chance(0.4) + f"return {model.name}({passed});"
        self.define(signature, declarations(signature.parameters), [*body.lines, end])
        self.functions.append(signature)

    def define(self, signature, declared, lines):
        storage = self.dice.pick("", "static ") + self.dice.pick("NOINLINE ", "NOINLINE ", "NOINLINE ", "")
        head = f"{storage}{signature.result.name} {signature.name}({', '.join(declared) or 'void'})"
        self.lines += [f"{head} {{", *lines, "}"]

    def start_case(self):
        body = Body(self, [])
        body.lines = [f"put@(row{i}@ + 1, {i});" for i in range(ROWS)]  # or they would be constants
        return body

    def text(self):
        for _ in range(self.dice.randint(2, 11)):
            self.add_function()
        body = self.start_case()
        for callee in self.functions + self.functions[-2:]:
            body.checked_call(callee, after="\ng@ += 12345;")
        return "\n".join([*self.lines, "NOINLINE void case@(void) {", *body.lines, "}"])


def draw_case(dice):
    return CallCase(dice).text()


def make(seed, _cache):
    return generated.make_program(seed, draw_case, CASES)
