"""Programs that check what the compiler makes of loops over arrays.

A case is one function of a few loops, which is called with several counts and pointers. Each loop
is a Course (counter, bounds, step, direction and spelling) around a kernel: a fill, a copy, a sum,
a filter, a search and so on. The kernels are near misses of the compiler's idioms as often as hits.
"""

import generated
from courses import Course
from formulas import Formulas
from generated import INT, LLONG, LONG, ULONG, UNSIGNED, from_text, reducible_texts

__all__ = ["from_text", "make", "reducible_texts"]

CASES = 7
SPARE = 6  # elements of an array beyond the longest course, for offsets


class LoopCase:
    """The function has the count n, the small number k, the pointers p and q, and the scalars below."""

    SCALARS = [("s", LONG), ("t", INT), ("u", UNSIGNED), ("g@", INT), ("h@", LONG)]

    def __init__(self, dice):
        self.dice = dice
        self.length = dice.pick(*range(2, 20), 8, 16, 24, 33, dice.pick(40, 64, 256, 257, 300))
        self.size = self.length + SPARE
        self.element = dice.pick(*[INT] * 9, UNSIGNED, UNSIGNED, LONG, LONG, dice.pick(ULONG, LLONG))
        self.globals, self.locals, self.helpers, self.dumps, self.local_dumps = [], [], [], [], []
        self.arrays, self.indexes, self.serial = [], [], 0
        self.shared = [self.new_array(False) for _ in range(dice.randint(1, 2))]
        self.arrays += [self.new_array(dice.chance(0.5)) for _ in range(dice.randrange(2))]
        self.arrays += self.shared + ["p", "q"][:dice.pick(0, 0, 1, 2)]

    def name(self, stem):
        self.serial += 1
        return f"{stem}{self.serial}"

    def values(self, type_, count):
        small = self.dice.chance(0.3)
        return ", ".join(type_.literal(self.dice.randint(-3, 9) if small else self.dice.number(type_))
                         for _ in range(count))

    def new_array(self, is_local, size=None, type_=None):
        dice, size, type_ = self.dice, size or self.size, type_ or self.element
        name, storage = self.name("a") + "@", dice.pick(*["", "static "] * 6, "volatile ")
        declared = f"{type_.name} {name}[{size}] = {{{self.values(type_, size)}}};"
        (self.locals if is_local else self.globals).append(declared if is_local else storage + declared)
        # An array whose address never escapes leaves the compiler more freedom.
        dump = dice.pick(f"check_words({name}, {size * type_.words});",
                         f"s = 0; for (int z = 0; z < {size}; z++) s = s * 33 + {name}[z]; check(s);")
        (self.local_dumps if is_local else self.dumps).append(dump)
        return name

    def new_table(self, size=None):
        name, size = self.name("table") + "@", size or self.size
        storage = self.dice.pick("static const", "static const", "const", "static", "static __flash", "__flash")
        type_ = self.dice.pick(INT, INT, INT, INT, self.element)
        self.globals.append(f"{storage} {type_.name} {name}[{size}] = {{{self.values(type_, size)}}};")
        return name

    def cell(self, course, array=None):
        """An element that moves with the course, by index or by a pointer of its own."""
        dice, array = self.dice, array or self.dice.choice(self.arrays)
        offset = dice.pick(0, 0, 0, 0, 1, 1, 2, "k")
        if course.may_walk and not array.startswith("table") and dice.chance(0.15):
            walker, (start, step) = self.name("w"), dice.pick(
                *[(offset, "++")] * 2, (self.length + 1, "--"))
            course.before.append(f"{self.element.name} *{walker} = ({self.element.name} *){array} + {start};")
            if dice.chance(0.3):
                course.after.append(f"u += {walker} - ({self.element.name} *){array};")
            return dice.pick(f"(*{walker}{step})", f"(*{walker}{step})", f"(*{step}{walker})")
        index = course.index
        return array + "[" + dice.pick(
            *[f"{index} + {offset}"] * 12, f"{self.length} - {index}", f"n - {index} + 1",
            dice.pick(f"{index} >> 1", f"{index} * 2 % {self.length}", f"{index} + k & 7",
                      f"{dice.choice(self.indexes)} ^ 1", f"({index} + {dice.choice(self.indexes)}) / 2", "k")) + "]"

    def fixed_cell(self, course, array=None):
        """One that may be named twice, or not at all."""
        may_walk, course.may_walk = course.may_walk, False
        cell = self.cell(course, array)
        course.may_walk = may_walk
        return cell

    def formulas(self, course):
        operands = [(self.fixed_cell(course), self.element) for _ in range(4)]
        operands += self.dice.sample(self.SCALARS, 2) + [(self.dice.pick("k", *self.indexes), INT)]
        return Formulas(self.dice, [INT, INT, UNSIGNED, LONG, self.element], operands)

    def source(self, course):
        return self.cell(course, self.new_table() if self.dice.chance(0.25) else None)

    def accumulator(self):
        return self.dice.pick("s", "s", "s", "t", "u", "g@", "h@")

    def fill(self, course):
        value = self.dice.pick(0, 0, -1, self.dice.literal(self.element), "k", "t", "s", "g@", course.index)
        return f"{self.cell(course)} = {value};"

    def copy(self, course):
        return f"{self.cell(course)} = {self.source(course)};"

    def slide(self, course):
        array, (to, source) = self.dice.choice(self.arrays), self.dice.pick((1, 0), (1, 0), (0, 1), (2, 0), (0, 3), (3, 2))
        return f"{array}[{course.index} + {to}] = {array}[{course.index} + {source}];"

    def total(self, course):
        dice, x = self.dice, self.fixed_cell(course)
        term = dice.pick(self.source(course), x, f"(unsigned){x}", f"(long){x} * {x}", f"{x} * {x}",
                         f"((long){x} << {dice.randrange(17)})", f"({x} >> {dice.randrange(16)})")
        return f"{self.accumulator()} {dice.pick('+', '+', '+', '+', '-', '^', '|')}= {term};"

    def product(self, x, y):
        x, y = self.dice.sample([x, y], 2)
        return self.dice.pick(*[f"(long){x} * {y}"] * 6, f"{x} * {y}", f"((long){x} * {y} >> {self.dice.pick(1, 6, 15, 16)})",
                              f"(unsigned long)(unsigned){x} * (unsigned){y}", f"((long){x} * {y} << {self.dice.pick(1, 4)})")

    def dot(self, course):
        other = self.cell(course, self.new_table() if self.dice.chance(0.6) else None)
        return f"{self.accumulator()} {self.dice.pick('+', '+', '+', '-')}= {self.product(self.cell(course), other)};"

    def saturate(self, course):
        dice, x, y, to = self.dice, self.fixed_cell(course), self.fixed_cell(course), self.fixed_cell(course)
        low, high = dice.pick((-32768, 32767), (-32767, 32767), (0, 255), (-1000, 1000), (5, 70000))
        return dice.pick(
            f"s = (long){x} + {y}; if (s > {high}) s = {high}; else if (s < {low}) s = {low}; {to} = s;",
            f"s += {self.product(x, y)}; if (s > {high}) s = {high}; if (s < {low}) s = {low};",
            f"s = __lsadd(s, __lsmpy({x}, {y}));", f"t = __sadd(t, {x});", f"{to} = __ssub({x}, {y});",
            f"{to} = __sat16({self.product(x, y)} >> {dice.randrange(16)});", f"s = __lssub(s, {x});")

    def extreme(self, course):
        x, best, relation = self.fixed_cell(course), self.accumulator(), self.dice.pick("<", ">", ">=")
        return f"if ({x} {relation} {best}) {{ {best} = {x}; {self.dice.pick('', f'k2 = {course.index};')} }}"

    def exchange(self, course):
        x, y, z = (self.fixed_cell(course) for _ in range(3))
        return self.dice.pick(f"s = {x}; {x} = {y}; {y} = s;", f"k2 = {x}; {x} = t; t = k2;",
                              f"k2 = t; t = u; u = k2 + {x};", f"k2 = t; t = u; u = k2; {x} += t;",
                              f"{z} = t; t = u; u = {x};", f"t = {x}; k2 = {y}; {x} = t + k2; {y} = t - k2;")

    def anything(self, course):
        target = self.dice.pick(self.fixed_cell(course), self.fixed_cell(course), self.accumulator())
        return f"{target} {self.dice.pick('', '', '+', '-', '^')}= {self.formulas(course).integer(self.dice.randint(1, 2))};"

    def crowd(self, course):
        """More pointers than there are registers."""
        self.arrays += [self.new_array(self.dice.chance(0.3)) for _ in range(3 * (self.length < 20 and len(self.arrays) < 5))]
        terms = [self.cell(course, array) for array in self.dice.choices(self.arrays, k=self.dice.randint(4, 9))]
        return f"{self.cell(course)} = {' '.join(term + self.dice.choice('+-^*') for term in terms)} 1;"

    def call(self, course):
        dice, name, type_ = self.dice, self.name("helper") + "@", self.element.name
        body = dice.pick("return x * 3 + *at;", "g@ += x; return g@;", "*at ^= x; return x / 3;",
                         f"{self.shared[0]}[1] += x; return *at;",
                         "return x & 3 ? NAME(at, x - 1) + 1 : *at;".replace("NAME", name),
                         f"long r = 0; for (int i = 0; i <= (x & 3); i++) r += (long)at[0] * {self.shared[0]}[i]; return r >> 3;")
        self.helpers.append(f"{dice.pick('', 'static ')}{dice.pick('NOINLINE ', 'NOINLINE ', '')}int {name}({type_} *at, int x) {{ {body} }}")
        return f"k2 = {name}(({type_} *)&{self.fixed_cell(course)}, {self.fixed_cell(course)}); {self.accumulator()} += k2;"

    def leave(self, course):
        label = self.name("out")
        way = self.dice.pick("break", "break", "return s + t", f"goto {label}", "continue" if course.may_continue else "break")
        self.dice.pick(course, self.outermost).after.append(f"u += 5; {label}: ;" * way.startswith("goto"))
        test = self.dice.pick(f"{self.fixed_cell(course)} % 5 == 1", f"{course.index} == k + 2", self.formulas(course).condition(1))
        return f"if ({test}) {{ {self.dice.pick('', f't += {course.index};')} {way}; }}"

    def choose(self, course):
        if self.dice.chance(0.7):
            return f"if {self.formulas(course).condition(1)} {{\n{self.body(course, 1)}\n}}" + (
                f" else {{\n{self.body(course, 1)}\n}}" if self.dice.chance(0.5) else "")
        key = self.dice.pick(course.index, f"{self.fixed_cell(course)} & 7")
        arms = "\n".join(f"case {case}: {self.anything(course)} {self.dice.pick('break;', 'break;', '')}"
                         for case in self.dice.sample(range(9), self.dice.randint(2, 7)))
        return f"switch ((int)({key})) {{\n{arms}\n}}"

    def nest(self, course):
        if len(self.indexes) > 2 or self.length > 33:
            return self.total(course)
        return self.dice.pick("", "s = 0;") + self.loop() + self.dice.pick("", f"{self.fixed_cell(course)} = s >> 4;")

    def body(self, course, count):
        kernels = [self.fill, self.copy, self.copy, self.slide, self.total, self.dot, self.dot, self.saturate,
                   self.extreme, self.exchange, self.anything, self.anything, self.crowd, self.call,
                   self.leave, self.choose, self.nest, self.nest]
        return "\n".join(self.dice.choice(kernels)(course) for _ in range(count))

    def around(self, make_body, length=None):
        course = Course(self.dice, self.name("i"), length or self.length, self.indexes, is_fixed=bool(length))
        if not self.indexes:
            self.outermost = course
        self.indexes.append(course.index)
        body = make_body(course)
        self.indexes.pop()
        return course.text(body)

    def loop(self):
        return self.around(lambda course: self.body(course, self.dice.pick(1, 1, 1, 1, 2, 2, 3, 4)))

    def filter(self):
        """A sum of products over a delay line, in its several spellings."""
        dice, taps = self.dice, self.length
        line = dice.pick(self.new_array(False, taps + dice.pick(0, 0, 1, 3)), dice.choice(self.arrays))
        table, top = self.new_table(taps + dice.pick(0, 0, 2)), taps - dice.pick(1, 1, 1, 1, 0, 2)
        coefficient = dice.pick(f"{table}[i]", f"{table}[i]", f"{table}[{taps - 1} - i]")
        add = f"s += {self.product(f'{line}[i]', coefficient)};"
        low, put = dice.pick(0, 0, 0, 1), f"{line}[{dice.pick(0, 0, 0, 0, 1)}] = {dice.pick('t', 't + k', 's >> 15', f'{line}[1]')};"
        summed = dice.pick(f"for (int i = {low}; i < {taps}; i++) {add}", f"for (int i = {taps - 1}; i >= {low}; i--) {add}")
        shifted = dice.pick(f"for (int i = {top}; i > {dice.pick(0, 0, low)}; i--) {line}[i] = {line}[i - 1];",
                            f"for (int i = {top - 1}; i >= 0; i--) {line}[i + 1] = {line}[i];",
                            f"memmove((void *)({line} + 1), (void *){line}, {top * self.element.words});")
        steps = dice.pick(
            [put, summed, shifted], [summed, shifted, put], [shifted, put, summed],
            [f"for (int i = {taps - 1}; i > 0; i--) {{ {add} {line}[i] = {line}[i - 1]; }}", put],
            [f"for (int i = {taps - 1}; i > 0; i--) {{ {line}[i] = {line}[i - 1]; {add} }}", put],
            [put, f"for (int i = {top - 1}; i >= 0; i--) {{ {add} {line}[i + 1] = {line}[i]; }}"],
            [f"k2 = t; for (int i = 0; i < {taps}; i++) {{ int old = {line}[i]; {line}[i] = k2; k2 = old; {add} }}"],
            [put, f"for (int i = 0; i < {taps}; i++) {add}", f"for (int i = 0; i < {top}; i++) {line}[i] = {line}[i + 1];"])
        if dice.chance(0.3):
            steps.insert(dice.randint(1, len(steps)), dice.pick(
                f"u += {line}[{dice.randrange(taps)}];", f"{line}[{dice.randrange(taps)}] ^= u;", "u += s;", "*p += 1;", "u += *q;"))
        text = "\n".join([dice.pick("s = 0;", "s = 0x4000;", ""), *steps, dice.pick("", "t += s >> 15;")])
        return self.around(lambda course: f"t = {self.cell(course)};\n{text}\nu += s >> 8;", 3) if dice.chance(0.3) else text

    def matrix(self):
        dice, (rows, columns, inner) = self.dice, (self.dice.randint(1, 6) for _ in range(3))
        x, y, z = (self.name("m") + "@" for _ in range(3))
        for name, (height, width) in ((x, (rows, inner)), (y, (inner, columns)), (z, (rows, columns))):
            values = ", ".join(f"{{{self.values(self.element, width)}}}" for _ in range(height))
            storage = dice.pick("", "static ", "static const " * (name != z))
            self.globals.append(f"{storage}{self.element.name} {name}[{height}][{width}] = {{{values}}};")
        self.dumps.append(f"check_words({z}, {rows * columns * self.element.words});")
        heads = [dice.pick(*[f"for (int {i} = 0; {i} < {count}; {i}++)"] * 3, f"for (int {i} = {count}; {i}--;)")
                 for i, count in zip("ijl", (rows, columns, inner))]
        term = self.product(f"{x}[i][l]", f"{y}[l][j]")
        other = dice.pick(f"{z}[i ? i - 1 : 0][j]", f"{z}[{rows - 1} - i][{columns - 1} - j]", f"{z}[0][j]", f"{y}[0][j]")
        return dice.pick(
            f"{heads[0]} {heads[1]} {{\ns = 0;\n{heads[2]} s += {term};\n{z}[i][j] = s >> {dice.pick(0, 15)};\n}}",
            f"{' '.join(dice.sample(heads, 3))} {z}[i][j] += {term};",
            f"{' '.join(dice.sample(heads[:2], 2))} {z}[i][j] = {other} + {dice.pick('i', 'j', '1', 't++')};",
            f"for (int j = 1; j < {columns}; j++) for (int i = 1; i < {rows - 1}; i++) "
            f"{z}[i][j] += {z}[i + {dice.pick(-1, 0, 1)}][j - {dice.pick(0, 1)}];")

    def records(self):
        dice, name, types = self.dice, self.name("r") + "@", self.dice.choices([INT, INT, LONG, UNSIGNED], k=self.dice.randint(2, 5))
        members, count = "abcde"[:len(types)], min(self.length, 9)
        rows = ", ".join("{" + ", ".join(dice.literal(type_) for type_ in types) + "}" for _ in range(count + 2))
        self.globals.append(f"struct of_{name} {{ {' '.join(f'{t.name} {m};' for t, m in zip(types, members))} }};")
        self.globals.append(f"struct of_{name} {name}[{count + 2}] = {{{rows}}};")
        self.dumps.append(f"check_words({name}, {(count + 2) * sum(type_.words for type_ in types)});")

        def body(course):
            operands = [(f"{name}[{course.index}{dice.pick('', '', ' + 1')}].{m}", t) for t, m in zip(types, members)]
            formulas = Formulas(dice, [INT, LONG], operands + [("t", INT)])
            return "\n".join(dice.pick(f"{dice.choice(operands)[0]} = {formulas.integer(dice.randrange(2))};",
                                       f"s += {self.product(dice.choice(operands)[0], dice.choice(operands)[0])};",
                                       f"{name}[{course.index} + {dice.randrange(2)}] = {name}[{dice.pick(course.index, 'k & 1')}];")
                             for _ in range(dice.randint(1, 4)))
        return self.around(body, count)

    def block_call(self):
        dice, words = self.dice, self.element.words
        to, source = (f"(void *)({dice.choice(self.arrays)} + {dice.pick(0, 0, 1, 2, 'k')})" for _ in range(2))
        count = dice.pick(f"n * {words}", dice.randint(0, self.length) * words)
        return dice.pick(f"memmove({to}, {source}, {count});", f"memcpy({to}, {source}, {count});",
                         f"memset({to}, {dice.pick(0, 't', 0x1234, 0x5555)}, {count});")

    def text(self):
        dice, type_ = self.dice, self.element.name
        parts = [dice.pick(*[self.loop] * 12, self.filter, self.filter, self.filter, self.matrix, self.records, self.block_call)()
                 for _ in range(dice.pick(1, 1, 1, 2, 2, 3))]
        counts = [self.length, dice.randint(0, self.length), dice.pick(0, 1, 2)]
        pointers = lambda: f"({type_} *){dice.choice(self.shared)} + {dice.pick(0, 0, 1, 2)}"
        calls = [f"check(f@({count}, {dice.randrange(3)}, {pointers()}, {pointers()}, {dice.literal(INT)}));"
                 for count in counts[:dice.pick(1, 2, 3, 3, 3)]]
        return "\n".join([
            f"int g@ = {dice.literal(INT)}; long h@ = {dice.literal(LONG)};", *self.globals, *self.helpers,
            f"{dice.pick('', 'static ')}NOINLINE long f@(int n, int k, {type_} *p, {type_} *q, int t) {{",
            f"long s = {dice.pick(0, 0, 't', dice.literal(LONG))}; unsigned u = {dice.pick(0, 1, 'k')}; int k2 = 0;",
            *self.locals, *(f"{{\n{part}\n}}" for part in parts),
            "long result = s" + "".join(f" + {term}" for term in ("t", "u * 3L", "k2 * 5L") if dice.chance(0.7)) + ";",
            *self.local_dumps, "return result;", "}",
            "NOINLINE void case@(void) {", "long s;", *calls, *self.dumps, "check(g@ + h@);", "}"])


def draw_case(dice):
    return LoopCase(dice).text()


def make(seed, _cache):
    return generated.make_program(seed, draw_case, CASES)
