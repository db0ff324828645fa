"""Programs of several objects and libraries, each compiled at a level of its own.

Their variables and functions are weak, replaced, aliased, static under one name in several files,
or defined in assembly. Each file has a function that changes and reads some of them. The oracle
applies the linker's documented rules to find what each name means, and does the same.
"""

from dataclasses import dataclass, field

from generated import Dice
from toolchain import Program

LEVELS = ["-O0", "-O1", "-O2", "-O2 -Ospace", "-O3", "-O4", "-O4", "-O4 -Ospace"]
WEAK, IN_LIBRARY, IN_OBJECT = range(3)  # strengths
SHAPES = {"int": ("unsigned", "", 1), "long": ("unsigned long", "", 2), "array": ("unsigned", "[3]", 3)}


@dataclass(eq=False)
class Unit:
    name: str
    kind: str  # source, object, member or assembly
    lines: list = field(default_factory=list)
    visible: dict = field(default_factory=dict)  # by name: a Definition of its own, or None for a global
    steps: list = field(default_factory=list)


@dataclass(eq=False)
class Definition:
    shape: str  # of SHAPES, or "function" or "constant"
    value: list
    strength: int = IN_OBJECT


def declarator(name, shape):
    if shape in ("function", "constant"):
        return f"unsigned {name}(void)" if shape == "function" else f"const unsigned {name}"
    return f"{SHAPES[shape][0]} {name}{SHAPES[shape][1]}"


class Project:
    def __init__(self, dice):
        self.dice, self.standing, self.shapes = dice, {}, {}
        kinds = ["source"] + sorted(dice.pick("object", "member") for _ in range(dice.randint(1, 3)))[::-1]
        self.units = [Unit(f"unit{i}", kind) for i, kind in enumerate(kinds)]
        self.assembly = Unit("defined", "assembly")

    def define_in_assembly(self, name, definition):
        lines, words = self.assembly.lines, definition.value
        lines.append(f" .def _{name}")
        if definition.shape in ("function", "constant"):
            lines += [f' .sect "{".text" if definition.shape == "function" else ".const"}"', f"_{name}:",
                      f" LACC #{words[0]}\n RET" if definition.shape == "function" else f" .word {words[0]}"]
            return
        words = [words[0] & 0xFFFF, words[0] >> 16] if definition.shape == "long" else words
        lines += [f" .bss before_{name},{self.dice.pick(1, 2, 5)}", f" .bss _{name},{len(words)},1",
                  ' .sect ".cinit"', f" .word {len(words)},_{name},{','.join(map(str, words))}"]

    def define(self, unit, name, shape, prefix=""):
        is_zero = shape in SHAPES and self.dice.chance(0.25)
        limit = 1 << 20 if shape == "long" else 1000
        value = [0 if is_zero else self.dice.randrange(limit) for _ in range(3 if shape == "array" else 1)]
        strength = WEAK if "weak" in prefix else IN_LIBRARY if unit.kind == "member" else IN_OBJECT
        definition = Definition(shape, value, strength)
        rest = (f" {{ return {value[0]}; }}" if shape == "function" else ";" if is_zero
                else f" = {{{', '.join(map(str, value))}}};")
        if unit is self.assembly:
            self.define_in_assembly(name, definition)
        else:
            unit.lines.append(f"{prefix}{declarator(name, shape)}{rest}")
        return definition

    def offer(self, name, definition):
        """Offers come in link order, and the first of the strongest stands."""
        if name not in self.standing or definition.strength > self.standing[name].strength:
            self.standing[name] = definition
        self.shapes[name] = definition.shape

    def add_alias(self, unit, name, target):
        is_weak = self.dice.chance(0.6)
        unit.lines.append(f"extern {declarator(name + '_alias', target.shape)} "
                          f'__attribute__(({"weak, " * is_weak}alias("{name}")));')
        replacers = [other for other in self.units if other is not unit and other.kind != "member"]
        if is_weak and replacers and self.dice.chance(0.3):
            target = self.define(self.dice.choice(replacers), name + "_alias", target.shape)
        unit.visible[name + "_alias"] = target

    def add_global(self, name):
        """A library's strong function or constant is never replaced: that link would be refused."""
        dice, weak = self.dice, "__attribute__((weak)) "
        shape = dice.pick("int", "int", "long", "array", "function", "constant")
        definers = [unit for unit in [*self.units, self.assembly] if dice.chance(0.4)] or [self.units[-1]]
        strong_kinds = set()
        for unit in sorted(definers, key=lambda unit: unit.kind == "member"):
            kind = "member" if unit.kind == "member" else "object"
            may_be_strong = kind not in strong_kinds and (shape in SHAPES or not strong_kinds)
            is_strong = may_be_strong and (unit is self.assembly or dice.chance(0.6))
            if not is_strong and (unit is self.assembly or (kind == "member" and name in self.standing)):
                continue
            strong_kinds |= {kind} if is_strong else set()
            definition = self.define(unit, name, shape, "" if is_strong else weak)
            self.offer(name, definition)
            if unit is not self.assembly and (kind == "object" or not is_strong) and dice.chance(0.2) \
                    and not any(name + "_alias" in other.visible for other in self.units):
                self.add_alias(unit, name, definition)

    def add_static(self, name):
        for unit in self.units:
            if self.dice.chance(0.5):
                shape = self.dice.pick("int", "long", "function")
                unit.visible[name] = self.define(unit, name, shape, "static ")

    def draw_steps(self, unit):
        meanings = self.standing | unit.visible
        text = []
        for _ in range(self.dice.randint(4, 9)):
            name = self.dice.choice([*meanings, *unit.visible, *unit.visible])
            for each in [name.removesuffix("_alias"), name, name.removesuffix("_alias")]:
                definition, index = meanings[each], self.dice.randrange(3)
                spelled = each + {"function": "()", "array": self.dice.pick(f"[{index}]", f"[one + {index} - 1]")
                                  }.get(definition.shape, "")
                change = self.dice.randrange(1, 70000) if definition.shape in SHAPES and self.dice.chance(0.5) else 0
                text.append(f"  {spelled} += {change}UL;" if change else f"  sum = sum * 3 + {spelled};")
                unit.steps.append((definition, index % len(definition.value), change))
        return "\n".join(text)

    def source(self, unit):
        declared = "".join(f"extern {declarator(name, shape)};\n" for name, shape in self.shapes.items())
        return (f"extern volatile int one;\n{declared}" + "\n".join(unit.lines) +
                f"\nunsigned long {unit.name}(unsigned long sum) {{\n{self.draw_steps(unit)}\n  return sum;\n}}\n")


def run(units):
    total = 0
    for definition, index, change in (step for unit in units for step in unit.steps):
        if change:
            mask = 0xFFFFFFFF if definition.shape == "long" else 0xFFFF
            definition.value[index] = definition.value[index] + change & mask
        else:
            total = total * 3 + definition.value[index] & 0xFFFFFFFF
    return total


def make(seed, _cache):
    dice = Dice(seed)
    project = Project(dice)
    for number in range(dice.randint(3, 7)):
        project.add_global(f"g{number}")
    project.add_static("local")
    first, *others = project.units
    files = {f"{unit.name}.c": project.source(unit) for unit in others}
    source = project.source(first)
    order = project.units * 2
    source += "".join(f"unsigned long {unit.name}(unsigned long);\n" for unit in others)
    calls = "".join(f"  sum = {unit.name}(sum);\n" for unit in order)
    source += (f"volatile int one = 1;\nint main(void) {{\n  unsigned long sum = 0;\n{calls}"
               f"  return sum != {run(order)}UL;\n}}\n")

    steps = [("c2xx-cc", "-c", *dice.choice(LEVELS).split(), f"{unit.name}.c") for unit in others]
    members = [f"{unit.name}.obj" for unit in others if unit.kind == "member"]
    inputs = [f"{unit.name}.obj" for unit in others if unit.kind == "object"]
    if members:
        steps.append(("c2xx-ar", "r", "parts.lib", *members))
        inputs.append("parts.lib")
    if project.assembly.lines:
        files["defined.asm"] = "\n".join(project.assembly.lines) + "\n"
        inputs.append("defined.asm")
    return Program(source, "", files=tuple(files.items()), steps=tuple(steps), inputs=tuple(inputs))
