"""The ways to write a loop whose index runs through part of 0 to length - 1."""

from generated import INT, LLONG, LONG, ULONG, UNSIGNED


class Course:
    """The counter is the index plus a bias, which can put the loop at an end of the counter's type.
    Kernels may add statements to `before` and `after`."""

    def __init__(self, dice, counter, length, outer_indexes, is_fixed):
        self.dice, self.counter = dice, counter
        self.type = dice.pick(*[INT] * 8, *[UNSIGNED] * 4, LONG, dice.pick(ULONG, LLONG))
        self.bias = 0 if dice.chance(0.85) else dice.pick(
            self.type.most - length - dice.randrange(3), self.type.least + dice.randrange(3),
            -length // 2 if self.type.is_signed else 0x7FFE, min(0xFFFE, self.type.most // 2))
        self.index = f"(int)({counter} - {self.type.literal(self.bias)})" if self.bias else counter
        self.step = dice.pick(*[1] * 12, 2, 2, 3, dice.pick(4, 5, "(k + 1)"))
        self.low = dice.pick(*[0] * 8, 1, 1, 2, "k", *outer_indexes[-1:])
        self.high = dice.pick(length, length, length - 1, *[] if is_fixed else [
            "n", "n", "n", dice.pick("(n & 7)", "n / 2", "(n < 5 ? n : 5)"), *outer_indexes[-1:]])
        self.spell = dice.pick(*[self.rising] * 5, *[self.falling] * 3, self.by_while, self.by_do,
                               self.by_second_counter, self.tested_inside)
        self.may_continue = self.spell in (self.rising, self.falling, self.by_second_counter)
        self.may_walk = True
        self.before, self.after = [], []
        if dice.chance(0.25):
            self.after.append(f"{dice.pick('u', 's')} += {counter};")

    def at(self, index, shift=0):
        """The counter's value for an index."""
        if isinstance(index, int):
            return self.type.literal(index + self.bias + shift)
        return f"({self.type.name}){index} + {self.type.literal(self.bias + shift)}"

    def below_high(self):
        i = self.counter
        return self.dice.pick(*[f"{i} < {self.at(self.high)}"] * 4, f"{i} <= {self.at(self.high, -1)}",
                              f"{i} != {self.at(self.high)}", f"{self.at(self.high)} > {i}")

    def rising(self, body):
        i = self.counter
        return f"for ({i} = {self.at(self.low)}; {self.below_high()}; {i} += {self.step}) {{\n{body}\n}}"

    def falling(self, body):
        i, low, step = self.counter, self.at(self.low), self.step
        head = self.dice.pick(
            f"{i} = {self.at(self.high, -1)}; {i} >= {low}; {i} -= {step}",
            f"{i} = {self.at(self.high)}; {i} > {low}; {i} -= {step}",
            f"{i} = {self.at(self.high)}; {i} != {low}; {i} -= {step}",
            f"{i} = {self.at(self.high)}; {i}-- > {low};")
        return f"for ({head}) {{\n{body}\n}}"

    def by_while(self, body):
        i = self.counter
        return f"{i} = {self.at(self.low)};\nwhile ({self.below_high()}) {{\n{body}\n{i} += {self.step};\n}}"

    def by_do(self, body):
        i = self.counter
        start, step, test = self.dice.pick((self.low, "+", self.below_high()),
                                           (self.high, "-", f"{i} > {self.at(self.low)}"))
        return f"{i} = {self.at(start)};\ndo {{\n{body}\n{i} {step}= {self.step};\n}} while ({test});"

    def by_second_counter(self, body):
        i, left = self.counter, f"left_{self.counter}"
        self.before.append(f"{self.dice.pick(INT, UNSIGNED, LONG).name} {left} = {self.high} - {self.low};")
        test = self.dice.pick(f"{left}--", f"{left}-- > 0", f"--{left} >= 0", f"({left} -= 2) > 0")
        return f"for ({i} = {self.at(self.low)}; {test}; {i}++) {{\n{body}\n}}"

    def tested_inside(self, body):
        i = self.counter
        return (f"for ({i} = {self.at(self.low)};; {i} += {self.step}) {{\n{body}\n"
                f"if (!({self.below_high()})) break;\nt ^= {self.index};\n}}")

    def text(self, body):
        loop = self.spell(body)
        if self.dice.chance(0.04):
            loop = loop.replace("for (", f"\n#pragma UNROLL({self.dice.randint(1, 4)})\nfor (", 1)
        return "\n".join(["{", f"{self.type.name} {self.counter};", *self.before, loop, *self.after, "}"])
