"""Programs that check operators, types and conversions against the model.

One kind of case is a small function, run over a table of operands that lie at the edges of their
types and around its own constants. The other is a run of statements on variables of every kind of
storage: globals, locals, arguments, elements, members, bit-fields, unions and what pointers reach.
A third has loops whose 8-bit counters may or may not wrap, over arrays of octets that are also
written as words.
"""

import generated
from formulas import MIXES, RELATIONS, Formulas
from generated import FLOAT, INT, INT8, LONG, UINT8, ULONG, UNSIGNED, Scalar, from_text, reducible_texts
from model import Undefined, Unit

__all__ = ["from_text", "make", "reducible_texts"]

CASES = 14
ROWS = 24


def operand(dice, type_, constants):
    if constants and type_.bits and dice.chance(0.4):
        return type_.literal(dice.choice(constants) * dice.pick(1, 1, 1, 1, -1, -3, 2) + dice.pick(-1, 0, 0, 1))
    return dice.literal(type_)


def defined_rows(dice, function, types, constants):
    unit, rows = Unit(function.replace("@", "")), []
    for _ in range(ROWS):
        row = [operand(dice, type_, constants) for type_ in types]
        if len(types) > 1 and types[0] == types[1] and dice.chance(0.15):
            row[1] = row[0]
        try:
            unit.evaluate(f"f({', '.join(row)})")
            rows.append(row)
        except Undefined:
            continue
    return rows


def switch(dice, formulas, type_, arm):
    """`arm` makes the statements of a case."""
    base, spread = dice.number(type_), dice.pick(8, 16, 40, 1 << type_.bits)
    keys = {type_.literal(base + step): base + step
            for step in (dice.randrange(spread) for _ in range(dice.randint(2, 10)))}
    formulas.constants += list(keys.values()) * 2
    labels = [f"case {key}:" for key in keys] + ["default:"] * dice.chance(0.7)
    dice.shuffle(labels)
    arms = "\n".join(f"{label} {arm() if dice.chance(0.8) else ';'}" for label in labels)
    return f"switch (({type_.name}){formulas.leaf(False)}) {{\n{arms}\n}}"


def table_case(dice):
    mix = dice.choice(MIXES)
    parameters = [(name, dice.choice(mix)) for name in "abc"[:dice.randint(1, 3)]]
    result, formulas = dice.choice(mix), Formulas(dice, mix, parameters)
    body = f"return {formulas.for_type(result, dice.pick(1, 1, 2, 2, 3, 4))};"
    if dice.chance(0.25):
        body = f"if {formulas.condition(2)}\nreturn {formulas.for_type(result, 1)};\n{body}"
    elif dice.chance(0.15):
        depth = dice.randrange(2)
        body = switch(dice, formulas, dice.choice(formulas.integers),
                      lambda: f"return {formulas.for_type(result, depth) if depth else dice.literal(result)};"
                      ) + f"\n{body}"
    declared = [f"{type_.name} {name}" for name, type_ in parameters]
    function = f"{dice.pick('', 'static ')}NOINLINE {result.name} f@({', '.join(declared)}) {{\n{body}\n}}"
    rows = defined_rows(dice, function, [type_ for _, type_ in parameters], formulas.constants)
    if not rows:
        raise Undefined("no operands suit")
    call = f"f@({', '.join(f'rows@[i].{name}' for name, _ in parameters)})"
    return f"""{function}
        struct row@ {{ {'; '.join(declared)}; }};
        static __flash struct row@ rows@[{len(rows)}] = {{{', '.join('{' + ', '.join(row) + '}' for row in rows)}}};
        NOINLINE void case@(void) {{
          for (int i = 0; i < {len(rows)}; i++) {result.checked(call)}
        }}"""


class StorageCase:
    def __init__(self, dice):
        self.dice, self.mix = dice, dice.choice(MIXES)
        self.globals, self.locals = [], []
        self.parameters = []  # (declaration, the maker of an argument)
        self.variables = []  # (text, Scalar)
        self.wholes = []  # statements on whole records
        for i in range(dice.randint(3, 8)):
            dice.pick(self.add_global, self.add_local, self.add_argument, self.add_argument,
                      self.add_pointer, self.add_array, self.add_record, self.add_union)(
                f"v{i}@", dice.choice(self.mix))
        self.formulas = Formulas(dice, self.mix, self.variables)

    def add_global(self, name, type_):
        storage = self.dice.pick("", "", "static ", "volatile ")
        self.globals.append(f"{storage}{type_.name} {name} = {self.dice.literal(type_)};")
        self.variables.append((name, type_))

    def add_local(self, name, type_):
        storage = self.dice.pick("", "", "", "register ", "static ", "volatile ")
        self.locals.append(f"{storage}{type_.name} {name} = {self.dice.literal(type_)};")
        self.variables.append((name, type_))

    def add_argument(self, name, type_):
        self.parameters.append((f"{type_.name} {name}",
                                lambda: operand(self.dice, type_, self.formulas.constants)))
        self.variables.append((name, type_))

    def values(self, type_, count):
        return "{" + ", ".join(self.dice.literal(type_) for _ in range(count)) + "}"

    def add_pointer(self, name, type_):
        """It points into an array that is also reached by name."""
        self.globals.append(f"{type_.name} to_{name}[6] = {self.values(type_, 6)};")
        self.parameters.append((f"{type_.name} *{name}", lambda: f"to_{name} + {self.dice.randint(1, 3)}"))
        self.variables += [(text, type_) for text in (
            f"(*{name})", f"{name}[{self.dice.pick(-1, 1, 2)}]", f"to_{name}[{self.dice.randrange(6)}]")]

    def add_array(self, name, type_):
        self.add_argument(f"at_{name}", UNSIGNED)
        self.dice.pick(self.globals, self.locals).append(f"{type_.name} {name}[4] = {self.values(type_, 4)};")
        self.variables.pop()
        self.variables += [(f"{name}[{index}]", type_) for index in (f"at_{name} & 3", self.dice.randrange(4))]

    def members(self):
        """(declaration, name, Scalar)"""
        for name in "abcde"[:self.dice.randint(1, 5)]:
            type_ = self.dice.choice(self.mix)
            if type_.bits in (8, 16, 32) and self.dice.chance(0.6):
                base = type_ if type_.bits != 16 else INT if type_.is_signed else UNSIGNED
                bits = self.dice.randint(max(base.bits - 15, 1), base.bits)
                yield f"{base.name} {name} : {bits};", name, Scalar(base.name, bits, base.is_signed)
            else:
                yield f"{type_.name} {name};", name, type_

    def add_record(self, name, _):
        dice, members, tag = self.dice, list(self.members()), f"struct of_{name}"

        def values():
            return "{" + ", ".join(dice.literal(type_) for _, _, type_ in members) + "}"
        self.globals.append(f"{tag} {{ {' '.join(text for text, _, _ in members)} }};")
        self.globals.append(f"{tag} twin_{name} = {values()}, other_{name} = {values()};")
        self.globals.append(f"{dice.pick('', 'NOINLINE ')}{tag} pass_{name}({tag} a, int which, {tag} b) "
                            "{ if (which) return a; return b; }")
        whole = dice.pick(name, name, f"(*{name})")
        if whole != name:
            self.parameters.append((f"{tag} *{name}", lambda: f"&{dice.pick('twin', 'other')}_{name}"))
        elif dice.chance(0.3):
            self.parameters.append((f"{tag} {name}", lambda: f"{dice.pick('twin', 'other')}_{name}"))
        else:
            dice.pick(self.globals, self.locals).append(f"{tag} {name} = {values()};")
        self.variables += [(f"{whole}.{member}", type_) for _, member, type_ in members]
        self.variables.append((f"twin_{name}.a", members[0][2]))
        self.wholes += [f"{whole} = other_{name};", f"twin_{name} = {whole};",
                        f"{whole} = pass_{name}(twin_{name}, opaque({dice.randrange(2)}), {whole});"]

    def add_union(self, name, _):
        dice, low_bits = self.dice, self.dice.randint(1, 15)
        self.globals.append(f"struct bits_{name} {{ unsigned low : {low_bits}; int high : {16 - low_bits}; int top; }};")
        self.globals.append(f"union of_{name} {{ unsigned long all; int half[2]; struct bits_{name} bit; float real; }};")
        dice.pick(self.globals, self.locals).append(
            f"{dice.pick('', '', 'volatile ')}union of_{name} {name} = {{{dice.literal(ULONG)}}};")
        views = [("all", ULONG), ("half[0]", INT), ("half[1]", INT), ("bit.low", INT), ("bit.high", INT)]
        self.variables += [(f"{name}.{view}", type_)
                           for view, type_ in views + [("real", FLOAT)] * (FLOAT in self.mix)]

    def assignment(self):
        dice, formulas = self.dice, self.formulas
        target, type_ = dice.choice(self.variables)
        op = dice.pick("", "", dice.choice("+ - * / % & | ^ << >>".split() if type_.bits else "+-*/"))
        if dice.chance(0.1) and type_.bits != 1:
            text = dice.pick(f"{target}++", f"{target}--", f"++{target}", f"--{target}")
        elif op and type_.bits:
            text = f"{target} {op}= {formulas.right_operand(op, type_, dice.randrange(3))}"
        else:
            text = f"{target} {op}= {formulas.for_type(type_, dice.randrange(4))}"
        return type_.checked(text) if dice.chance(0.1) else f"{text};"

    def statements(self, count, depth):
        return "\n".join(self.statement(depth) for _ in range(self.dice.randint(1, count)))

    def statement(self, depth):
        dice = self.dice
        if depth and dice.chance(0.25):
            otherwise = f" else {{\n{self.statements(2, depth - 1)}\n}}" if dice.chance(0.5) else ""
            return f"if {self.formulas.condition(2)} {{\n{self.statements(3, depth - 1)}\n}}{otherwise}"
        if depth and dice.chance(0.04):
            return switch(dice, self.formulas, dice.pick(INT, UNSIGNED, LONG),
                          lambda: self.assignment() + dice.pick(" break;", " break;", ""))
        return dice.choice(self.wholes) if self.wholes and dice.chance(0.12) else self.assignment()

    def text(self):
        dice, body = self.dice, self.statements(9, 2)
        checks = [type_.checked(text) for text, type_ in self.variables if dice.chance(0.8)]
        calls = [f"f@({', '.join(make() for _, make in self.parameters)});" for _ in range(4)]
        return "\n".join([
            *self.globals,
            f"{dice.pick('', 'static ')}NOINLINE void f@({', '.join(text for text, _ in self.parameters) or 'void'}) {{",
            *self.locals, body, *checks, "}", "NOINLINE void case@(void) {", *calls, "}"])


def octet_loop(dice, name, type_, operands, body):
    """A second count ends the loops that never would."""
    start, bound = (dice.pick(dice.literal(type_), dice.choice(operands)) for _ in range(2))
    bound = dice.pick(bound, bound, f"{bound} {dice.choice('+-')} 1", f"(unsigned){bound}", "0")
    step = dice.pick(f"{name}++", f"{name}--", f"{name} {dice.choice('+-')}= {dice.pick(2, 3, 100)}",
                     f"{name} = {name} + 1")
    body = f"{{\n{body}\nif (++steps > 300) break;\n}}"
    return f"{type_.name} {name} = {start};\n" + dice.pick(
        *[f"for (; {name} {dice.choice(RELATIONS)} {bound}; {step}) {body}"] * 4,
        f"while ({name}--) {body}", f"do {body} while (--{name});") + f"\ncheck({name});"


def octet_case(dice):
    counter, inner, element, other = (dice.pick(UINT8, UINT8, INT8) for _ in range(4))
    row = f"{element.name} row@[8] = {{{', '.join(dice.literal(element) for _ in range(8))}}};"
    stores = [dice.pick(f"row@[n & 7] = {dice.pick('n', 'a', 'b')};", "row@[1] = row@[n & 7];", "put@((void *)(row@ + 2), n);",
                        f"(({dice.pick('char', other.name)} *)row@)[n & 7] = n;", "memset(row@, n, 3);",
                        f"{other.name} copy[2] = {{n, b}}; memcpy(row@ + 4, copy, 2);")
              for _ in range(dice.randrange(2))]
    body = dice.pick("sum = sum * 3 + row@[i & 7] + i;", "sum = sum * 3 + row@[steps & 7];")
    if dice.chance(0.3):
        body = octet_loop(dice, "j", inner, ["a", "i"], body + " sum ^= j;").replace("check(j)", "sum += j")
    is_local = dice.chance(0.3)
    calls = (f"f@({dice.literal(counter)}, {dice.literal(other)}, opaque({dice.literal(INT)}));" for _ in range(4))
    return "\n".join([
        "" if is_local else dice.pick("static ", "static ", "") + row,
        f"static NOINLINE void put@({dice.pick(element, other).name} *to, int n) {{ *to = n; }}",
        f"NOINLINE void f@({counter.name} a, {other.name} b, int n) {{", row * is_local, "unsigned sum = 0, steps = 0;",
        *stores,
        octet_loop(dice, "i", counter, ["a", "b", "n", "row@[3]"], body), "check(sum); check(steps);", "}",
        "NOINLINE void case@(void) {", *calls, "}"])


def draw_case(dice):
    if dice.chance(0.12):
        return octet_case(dice)
    return table_case(dice) if dice.chance(0.65) else StorageCase(dice).text()


def make(seed, _cache):
    return generated.make_program(seed, draw_case, CASES)
