"""Programs that check what firmware has and plain computation lacks.

The functions are those of `calls`, with variadic ones and setjmp among them. A timer interrupts
them every few dozen instructions, and its handler calls some of the same, and some of its own; so
-O4 must tell which may have static frames. Between its calls, the main program uses ports, shares
counters with the handler in critical sections, and waits for it without `volatile`.

How often the handler runs is not known. So it only gathers its results with AND and OR, and the
main program takes the number of interrupts out of what they both count.
"""

import generated
from calls import Body, CallCase, Signature, declarations
from formulas import Formulas
from generated import BOOL, INPUTS, INT, INT8, LONG, UINT8, UNSIGNED, reducible_texts

__all__ = ["from_text", "make", "reducible_texts"]

TIMER = INPUTS.parents[1] / "execute" / "Inputs" / "timer.h"
HARNESS = generated.HARNESS + TIMER.read_text() + (INPUTS / "firmware.h").read_text()
PORTS = [("port10", INT), ("port11", UNSIGNED), ("port8000", INT)]

# The handler sets `ready`, both `flags` and `done`, and counts `ticks`. The first statement clears what
# the second waits for. S stands for a way to reach the struct.
WAITS = """
    S.ready = 0;         while (!S.ready);
    S.ready = 0;         while (S.ready == 0) S.idle++;
    S.ready = 0;         for (;;) { if (S.ready) break; }
    S.flags[k] = 0;      while (!S.flags[k]);
    S.flags[k] = 0;      do { S.idle = S.flags[k]; } while (!S.idle);
    S.flags[0] = 0;      while (!(S.flags[0] & 4)) port10 = port10;
    S.done = 0;          while (S.done != 0x10001);
    S.ready = 0;         for (long patience = 1000000; !S.ready && patience; patience--); check(S.ready);
    S.ready = 0;         for (int seen = 0; seen < 2;) { if (S.ready) { S.ready = 0; seen++; } }
    S.ready = 0;         int ok = 0; for (long n = 1000000; !ok && n; n--) { if (S.ready) ok = 1; } check(ok);
    unsigned start = S.ticks;  while (S.ticks - start < 2);
""".strip().splitlines()


class FirmwareCase(CallCase):
    def __init__(self, dice):
        super().__init__(dice)
        volatile = dice.pick("", "", "volatile ")
        self.lines += [f"ioport {type_.name} {name};" for name, type_ in PORTS]
        self.lines += [
            f"struct shared {{ {volatile}int ready; {volatile}int flags[2]; int idle; {volatile}unsigned ticks;",
            f"{volatile}long done; {volatile}unsigned total; }};", f"{dice.pick('', 'static ')}struct shared shared;"]

    def draw_signature(self, types, counts):
        return Signature(f"f{len(self.functions)}@", self.dice.choice(self.types),
                         self.dice.choices(types, k=self.dice.pick(*counts)))

    def add_variadic(self):
        signature = self.draw_signature([type_ for type_ in self.types if type_ not in (BOOL, INT8, UINT8)], (1, 2, 3, 5, 8))
        declared, named = declarations(signature.parameters), self.dice.pick(1, 1, 2)
        body = Body(self, signature.parameters)
        body.lines = ["va_list rest;", f"va_start(rest, p{len(declared[:named]) - 1});"]
        body.lines += [f"{text} = va_arg(rest, {type_.name});"
                       for text, type_ in zip(declared[named:], signature.parameters[named:])]
        body.add_steps(self.dice.randrange(3))
        self.define(signature, [*declared[:named], "..."], [*body.lines, body.result(signature.result)])
        self.functions.append(signature._replace(is_variadic=True))

    def add_catcher(self):
        """It calls a chain of functions, any of which may leave by longjmp."""
        dice, signature = self.dice, self.draw_signature(self.types, (1, 2, 3))
        declared, result = declarations(signature.parameters), signature.result
        passed = ", ".join(["way_out", *(f"p{i}" for i in range(len(declared)))])
        inner = None
        for depth in range(dice.randint(1, 3)):
            body = Body(self, signature.parameters)
            body.add_steps(dice.randrange(3))
            if inner:
                body.lines.append(f"{result.name} below = {inner.name}({passed});")
                body.learn("below", result)
            body.lines.append(f"if {body.formulas.condition(1)} longjmp(way_out, 1);")
            inner = signature._replace(name=f"thrower{depth}_{signature.name}")
            self.define(inner, ["void *way_out", *declared], [*body.lines, body.result(result)])
        body = Body(self, signature.parameters)
        body.add_steps(dice.randrange(2))
        self.define(signature, declared, [
            *body.lines, "jmp_buf way_out;", "if (setjmp(way_out)) {", body.result(result),
            "} else {", f"return {inner.name}({passed});", "}"])
        self.functions.append(signature)

    def add_functions(self, count):
        for _ in range(count):
            self.dice.pick(*[self.add_function] * 4, self.add_variadic, self.add_variadic, self.add_catcher)()

    def add_handler(self, step):
        """Returns the lines that check what it has gathered."""
        body, checks = Body(self, []), []
        for _ in range(self.dice.randint(1, 2)):
            body.add_result()
        for i, (text, type_) in enumerate(body.operands):
            if type_.bits:
                self.lines.append(f"unsigned long any{i} = 0, all{i} = 0xFFFFFFFF;")
                body.lines.append(f"any{i} |= {text}; all{i} &= {text};")
                checks.append(f"check(any{i}); check(all{i});")
        self.lines += ["static void on_tick(void) {", *body.lines,
                       "shared.ready = 1; shared.flags[0] = 4; shared.flags[1] = 4; shared.done = 0x10001;",
                       f"shared.ticks++; shared.total += {step};", "}"]
        return checks

    def waiter(self):
        """A call of a new function that returns after the next interrupt."""
        dice, name = self.dice, f"wait{len(self.lines)}"
        loop = dice.choice(WAITS).replace("S.", dice.pick("shared.", "s->", "s->"))
        self.lines.append(f"{dice.pick('', 'static ')}{dice.pick('', 'NOINLINE ')}"
                          f"void {name}(struct shared *s, int k) {{ {' '.join(loop.split())} }}")
        return f"{name}(&shared, {dice.pick(0, 1, 'opaque(1)')});"

    def critical_section(self, statement):
        return f"{{\nunsigned state = __disable_interrupts();\n{statement}\n__restore_interrupts(state);\n}}"

    def use_ports(self, body):
        dice, port = self.dice, self.dice.choice(PORTS)[0]
        value = Formulas(dice, [INT, UNSIGNED, LONG], PORTS + body.operands[-3:]).integer(dice.randrange(3))
        row = f"row{dice.randrange(3)}@[i]"
        return dice.pick(f"{port} {dice.pick('', '', '+', '|', '^')}= {value};",
                         f"for (int i = 0; i < 3; i++) {port} {dice.pick('', '+')}= {row};",
                         f"if ({port} & {1 << dice.randrange(15)}) {port} = {value};") + f" check({port});"

    def text(self):
        dice, step = self.dice, self.dice.pick(1, 3, 1000)
        self.add_functions(dice.randint(1, 4))
        shared = len(self.functions)
        self.add_functions(dice.randint(1, 3))
        handler_checks = self.add_handler(step)
        # These are hidden from the main program, whose own functions take other names.
        self.functions[shared:] = [self.functions[0]] * (len(self.functions) - shared)
        self.add_functions(dice.randint(1, 6))
        body = self.start_case()
        body.lines += [f"{name} = {dice.literal(type_)};" for name, type_ in PORTS]
        body.lines.append(f"start_timer({dice.randint(130, 300)});")
        balance = self.critical_section(f"check((unsigned)(shared.total - shared.ticks * {step}));")
        for callee in self.functions:
            body.checked_call(callee)
            body.lines.append(dice.pick(
                self.waiter, lambda: self.use_ports(body), lambda: balance,
                lambda: self.critical_section(f"shared.total += {body.value(INT)};"))())
        body.lines += [self.waiter(), balance, "__disable_interrupts();", *handler_checks]
        return "\n".join([*self.lines, "NOINLINE void case@(void) {", *body.lines, "}"])


def draw_case(dice):
    return FirmwareCase(dice).text()


def make(seed, _cache):
    return generated.make_program(seed, draw_case, 1, HARNESS)


def from_text(text):
    return generated.from_text(text, HARNESS)
