"""Random expressions: every operator and conversion, and the idioms that an optimizer looks for."""

from generated import BOOL, FLOAT, INT, INT8, LLONG, LONG, SMALL, UINT8, ULLONG, ULONG, UNSIGNED

RELATIONS = "== != < <= > >=".split()
EVERY_TYPE = [INT, UNSIGNED, LONG, ULONG] * 3 + [LLONG, ULLONG, FLOAT] * 2 + [BOOL, INT8, UINT8, *SMALL]
WORDS_AND_LONGS = [INT, UNSIGNED, LONG, ULONG]
# A program keeps to one mix, so that cheap types are not always widened by a costly neighbour.
MIXES = [EVERY_TYPE, EVERY_TYPE, WORDS_AND_LONGS, WORDS_AND_LONGS, [INT, UNSIGNED], [INT, INT, LONG],
         [UNSIGNED, ULONG], [LONG, ULONG, LLONG, ULLONG, INT], [FLOAT, FLOAT, INT, LONG, ULONG],
         [INT8, UINT8], [INT8, UINT8, UINT8, INT, UNSIGNED, LONG]]

# x, y and z are operands of type T, which is U without its sign. k <= l are constants of T, m is its
# maximum, n and r are shift counts that add up to its width, and c is a condition.
IDIOMS = """
    {x} < {y} ? {x} : {y}  ;  {x} > {y} ? {x} : {y}  ;  {x} < 0 ? -{x} : {x}  ;  {x} < {k} ? {k} : {x}
    {x} < {k} ? {k} : {x} > {l} ? {l} : {x}  ;  {x} > {l} ? {l} : {x} < {k} ? {k} : {x}
    {x} > {y} ? {x} - {y} : {y} - {x}  ;  {x} > {y} ? {x} - {y} : 0  ;  ({x} > {y}) - ({x} < {y})
    {x} >= {k} && {x} <= {l}  ;  {x} < {k} || {x} > {l}  ;  {x} == {k} || {x} == {l}
    ({U})({x} - {k}) < ({U}){l}  ;  ({U}){x} + ({U}){y} < ({U}){x}  ;  {x} + {y} < {x} ? {m} : {x} + {y}
    ({U}){x} << {n} | ({U}){x} >> {r}  ;  ({U}){x} << {n} | ({U}){y} >> {r}  ;  {x} << {n} >> {n}
    ({U}){x} << ({y} & {top}) | ({U}){x} >> (-{y} & {top})  ;  {x} >> {n} & {k}  ;  ({x} & {k}) << {n}
    {x} & ({T})1 << {n}  ;  {x} >> {n} & 1  ;  {x} & ({T})1 << ({y} & {top})  ;  {x} | ({T})1 << {n}
    {x} & ~{k} | {y} & {k}  ;  {x} & {x} - 1  ;  {x} & -{x}  ;  {x} >> {top}  ;  {x} + ({y} << {n})
    ({x} + {y}) >> 1  ;  {x} * {k} + {y} * {l}  ;  {x} * {y} + {z}  ;  {x} * {x}  ;  {k} - {x}
    {x} / {y} + {x} % {y}  ;  {x} / (({T})1 << {n})  ;  {x} % (({T})1 << {n})  ;  {x} % {l} == 0
    {c} ? {k} : {l}  ;  {c} ? -1 : 0  ;  {x} + {c}  ;  {c} ? {x} + {k} : {x}  ;  {c} ? {x} | {k} : {x} & ~{k}
    (long)(int){x} * (int){y} >> {word_shift}  ;  (int)((long)(int){x} * (int){y} + 0x4000 >> 15)
    (unsigned long)(unsigned){x} * (unsigned){y} >> {word_shift}  ;  (long)(int){x} * (unsigned){y}
    (long)(int){x} * (int){y} - (long)(int){z} * (int){k}  ;  (long)(int){x} * (int){y} << 1
    (long long)(long){x} * (long){y} >> {word_shift}  ;  (unsigned long){x} << 16 | (unsigned){y}
    (long)(int){x} << ({y} & 15)  ;  (long)(int){x} + (int){y} > 32767 ? 32767 : (int){x} + (int){y}
    {x} > 32767 ? 32767 : {x} < -32768 ? -32768 : {x}  ;  {x} == (int){x}  ;  {x} << 8 | {x} >> 8 & 255
    __sadd({x}, {y})  ;  __ssub({x}, {y})  ;  __lsadd({x}, {y})  ;  __lssub({x}, {y})  ;  __sat16({x})
    __sabs({x})  ;  __lsabs({x})  ;  __smpy({x}, {y})  ;  __lsadd({z}, __lsmpy({x}, {y}))
    __sadd({x}, {k})  ;  __lssub({k}, {x})  ;  __lsadd({x}, {k})  ;  __norm({x})  ;  __lnorm({x})
    abs({x} | 1)  ;  labs({x} | 1)  ;  __builtin_clz{ll}({x} | {bit})  ;  __builtin_ctz{ll}({x} | {bit})
    __builtin_popcount{ll}({x})  ;  __builtin_parity{ll}({x})  ;  __builtin_bswap{bits}({x})
"""
IDIOMS = [idiom.strip() for line in IDIOMS.strip().splitlines() for idiom in line.split(";")]


class Formulas:
    """`operands` is a list of (text, Scalar). `constants` collects the numbers that were used."""

    def __init__(self, dice, types, operands):
        self.dice, self.types, self.operands, self.constants = dice, types, operands, []
        self.integers = [type_ for type_ in types if type_.bits > 1]

    def constant(self, type_):
        self.constants.append(self.dice.number(type_))
        return type_.literal(self.constants[-1])

    def leaf(self, wants_float):
        fitting = [text for text, type_ in self.operands if (type_ is FLOAT) == wants_float]
        if fitting and self.dice.chance(0.85):
            return self.dice.choice(fitting)
        return self.dice.literal(FLOAT) if wants_float else self.constant(self.dice.choice(self.integers))

    def for_type(self, type_, depth):
        """What may be assigned to the type."""
        takes_float = type_ is FLOAT or type_ is BOOL and FLOAT in self.types
        return (self.real if takes_float and self.dice.chance(0.7) else self.integer)(depth)

    def condition(self, depth):
        dice, relation = self.dice, self.dice.choice(RELATIONS)
        if depth > 0 and dice.chance(0.3):
            joint = dice.pick("&&", "||", "&&", "||", "&", "|", "^", "==")
            return f"({dice.pick('', '', '!')}{self.condition(depth - 1)} {joint} {self.condition(depth - 1)})"
        if FLOAT in self.types and dice.chance(0.25):
            return f"({self.real(depth - 1)} {relation} {self.for_type(FLOAT, depth - 1)})"
        left = self.integer(depth - 1)
        if dice.chance(0.2):
            return f"({dice.pick('!', '!!')}{left})"
        right = self.constant(dice.choice(self.integers)) if dice.chance(0.4) else self.integer(depth - 1)
        return f"({left} {relation} {right})"

    def real(self, depth):
        dice = self.dice
        if depth <= 0:
            return self.leaf(True)
        x = self.real(depth - 1)
        return dice.pick(
            *[lambda: f"({x} {dice.choice('+-*/')} {self.for_type(FLOAT, depth - 1)})"] * 4,
            lambda: f"(({dice.pick('float', 'double', 'long double')}){self.integer(depth - 1)})",
            lambda: f"({self.condition(depth - 1)} ? {x} : {self.real(depth - 1)})",
            lambda: dice.pick(f"(-{x})", f"fabs({x})"),
        )()

    def integer(self, depth):
        if depth <= 0:
            return self.leaf(False)
        form = self.dice.pick(*[self.plain] * 5, *[self.idiom] * 4, self.shift, self.shift, self.cast,
                              self.cast, self.quotient, self.prefixed, self.select, self.compared)
        return f"({form(self.dice.choice(self.integers), depth - self.dice.pick(1, 1, 2))})"

    def right_operand(self, op, type_, depth):
        """What is likely to be defined on the right of `op`, if a `type_` is on its left."""
        dice = self.dice
        if op in ("<<", ">>"):
            bits = max(type_.bits, 16)
            if dice.chance(0.7):
                return str(dice.randrange(bits))
            return f"({self.integer(depth)} & {dice.pick(bits - 1, bits - 1, 15, 3)})"
        if dice.chance(0.5 if op in "/%" else 0.3):
            return self.constant(type_ if type_.bits > 1 else INT)
        return f"({self.integer(depth)} | {1 << dice.randrange(4)})" if op in "/%" else self.integer(depth)

    def plain(self, type_, depth):
        op = self.dice.choice("++--**&|^")
        return f"{self.integer(depth)} {op} {self.right_operand(op, type_, depth)}"

    def quotient(self, type_, depth):
        op = self.dice.choice("/%")
        return f"{self.integer(depth)} {op} {self.right_operand(op, type_, depth)}"

    def shift(self, type_, depth):
        op = self.dice.pick("<<", ">>")
        return f"({type_.name}){self.integer(depth)} {op} {self.right_operand(op, type_, depth)}"

    def cast(self, type_, depth):
        if FLOAT not in self.types or self.dice.chance(0.6):
            return f"({self.dice.choice([t for t in self.types if t.bits]).name}){self.integer(depth)}"
        x = self.real(min(depth, 1))
        return f"{x} > {type_.literal(type_.least)} && {x} < {type_.literal(type_.most)} ? ({type_.name}){x} : 1"

    def prefixed(self, _, depth):
        return self.dice.choice("--~~!+") + self.integer(depth)

    def select(self, _, depth):
        return f"{self.condition(depth)} ? {self.integer(depth)} : {self.integer(depth)}"

    def compared(self, _, depth):
        return self.condition(depth + 1)

    def idiom(self, type_, depth):
        dice = self.dice
        text = dice.choice([idiom for idiom in IDIOMS if type_.bits > 8 or "bswap" not in idiom])
        operands = {name: f"(({type_.name}){self.integer(min(depth, 2))})"
                    for name in "xyz" if f"{{{name}}}" in text}
        limits = sorted(dice.number(type_) for _ in range(2))
        count = dice.randrange(1, type_.bits)
        self.constants += [number for name, number in zip("kln", [*limits, 1 << count]) if f"{{{name}}}" in text]
        return text.format(
            **operands, T=type_.name, U={8: UINT8, 16: UNSIGNED, 32: ULONG, 64: ULLONG}[type_.bits].name,
            k=type_.literal(limits[0]), l=type_.literal(limits[1]), m=type_.literal(type_.most),
            n=count, r=type_.bits - count, top=type_.bits - 1, bits=type_.bits,
            bit=type_.literal(1 << count), ll="l" * (type_.words // 2),
            word_shift=dice.pick(15, 16, dice.randrange(32)), c="{c}" in text and self.condition(depth))
