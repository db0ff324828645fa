"""Firmware that never ends, judged by the order, the values and the timing of its writes to devices.

A program is a main loop or a state machine over a few functions. It writes registers and ports,
waits for a timer's handler without `volatile`, runs delay loops, and on a fault stops in an empty
loop. Each statement is drawn together with a Python function that does the same.
"""

import itertools
from typing import NamedTuple

from generated import INPUTS, Dice, indented
from toolchain import Program, Write

TIMER = (INPUTS.parents[1] / "execute" / "Inputs" / "timer.h").read_text()
PERIOD_CYCLES = 401
MAX_WRITES = 40
BUDGET_CYCLES = 40_000  # by the generous estimates below
STATEMENT_CYCLES, COUNT_CYCLES, FLOAT_COUNT_CYCLES = 60, 40, 600
LEAST_COUNT_CYCLES = 3

DEVICES = {"REGISTER(0x7417)": 0x7417, "(*(unsigned *)0x7418)": 0x7418, "compare->third": 0x7419,
           "port10": 0x10, "port11": 0x11}
GLOBALS = ["a", "b", "state.level", "table[1]"]
PRELUDE = f"""{TIMER}
ioport unsigned port10, port11;
struct compare {{ unsigned first, second, third; }};
static struct compare *const compare = (struct compare *)0x7417;
struct {{ unsigned level; int count, ready; }} state, *const shared = &state;
unsigned a, b, table[3], ticks, requests, spins;
int pending, total;
long wide;
volatile unsigned inputs[4];
/* The period varies, or a loop that reads and then clears could lose every tick between the two. */
interrupt void tick(void) {{
  acknowledge_timer();
  REGISTER(T1PR) = {PERIOD_CYCLES} + (++ticks & 7);
  pending = state.ready = 1;
  requests = 4;
}}
static void halt(void) {{ for (;;); }}
"""
STOPS = ["while (1);", "for (;;) {}", "do {} while (1);", "stop@: goto stop@;", "halt();",
         'for (;;) __asm__(" NOP");', "for (;;) spins++;", "while (!inputs[3] || 1);"]
# Each ends within a few periods.
WAITS = [
    "pending = 0; while (!pending);",
    "shared->ready = 0; while (!shared->ready) spins++;",
    "{ unsigned start = ticks; while (ticks - start < 2); }",
    "{ int seen = 0; while (seen < 2) { seen += pending; pending = 0; } }",
    "for (total = 0; total < 2; pending = 0) total += pending;",
    "{ int seen = 0; pending = 0; do seen += pending; while (seen < 3); }",
    "{ int line = 0; requests = 0; while (!(requests >> line & 1)) line = (line + 1) & 3; }",
    "{ unsigned left = 30000; pending = 0; while (!pending & (--left != 0)); if (!left) halt(); }",
    "for (pending = 0;;) if (pending) break;",
]
# Each runs # times.
DELAYS = [
    "for (int i = 0; i < #; i++);",
    "for (unsigned i = #; i; i--) {}",
    "for (long i = 0; i < #; i++);",
    "for (float f = 0; f < #; f++);",
    "for (int i = 0, j = 0; i < #; i++, j++);",
    "for (int i = 0;; i++) if (i == #) break;",
    "{ struct { int count; } local; for (local.count = 0; local.count < #; local.count++); }",
    "for (state.count = 0; state.count < #; state.count++);",
    "for (wide = #; wide > 0; wide = wide - 1);",
    "{ int i = 0; while (i < 3 * #) i += 3; }",
    "{ int i = #; again@: if (--i) goto again@; }",
    'for (int i = 0; i < #; i++) __asm__(" NOP");',
]


class Stopped(Exception):
    """The program writes nothing more."""


class Enough(Exception):
    """It goes on, past what is compared."""


class Machine:
    def __init__(self, inputs):
        self.values = dict.fromkeys(GLOBALS, 0) | {f"inputs[{i}]": n for i, n in enumerate(inputs)}
        self.writes, self.cycles, self.delay_cycles = [], 0, 0

    def spend(self, cycles):
        self.cycles += cycles
        if self.cycles > BUDGET_CYCLES or len(self.writes) >= MAX_WRITES:
            raise Enough

    def write(self, address, value):
        self.writes.append(Write(address, value, self.delay_cycles))
        self.delay_cycles = 0

    def delay(self, count, cycles):
        self.delay_cycles += (count - 1) * LEAST_COUNT_CYCLES
        self.spend(count * cycles)

    def stop(self):
        raise Stopped


class Code(NamedTuple):
    text: str
    run: object  # takes a Machine


def sequence(parts):
    def run(machine):
        for part in parts:
            machine.spend(STATEMENT_CYCLES)
            part.run(machine)
    return Code("\n".join(part.text for part in parts), run)


class Firmware:
    def __init__(self, dice):
        self.dice, self.functions, self.labels = dice, [], itertools.count()

    def value(self):
        name = self.dice.choice(GLOBALS + ["inputs[0]", "inputs[1]", "inputs[2]"])
        number, operator = self.dice.randrange(8), self.dice.pick("+", "^", "*", "&")
        operate = getattr(int, {"+": "__add__", "^": "__xor__", "*": "__mul__", "&": "__and__"}[operator])
        if self.dice.chance(0.3):
            return Code(f"{number}U", lambda m: number)
        return Code(f"({name} {operator} {number})", lambda m: operate(m.values[name], number) & 0xFFFF)

    def spelled(self, choices):
        return self.dice.choice(choices).replace("@", str(next(self.labels)))

    def write(self, _depth=0):
        name, value = self.dice.choice(list(DEVICES)), self.value()
        return Code(f"{name} = {value.text};", lambda m: m.write(DEVICES[name], value.run(m)))

    def assignment(self, _depth):
        name, value = self.dice.choice(GLOBALS), self.value()
        return Code(f"{name} += {value.text};",
                    lambda m: m.values.update({name: m.values[name] + value.run(m) & 0xFFFF}))

    def stop(self):
        last = [self.write() for _ in range(self.dice.randrange(3))]
        return sequence([*last, Code(self.spelled(STOPS), Machine.stop)])

    def fault(self, _depth):
        value, limit, stop = self.value(), self.dice.pick(7, 40, 200, 3000), self.stop()
        return Code(f"if ({value.text} > {limit}) {{\n{stop.text}\n}}",
                    lambda m: value.run(m) > limit and stop.run(m))

    def wait(self, _depth):
        return Code(self.spelled(WAITS), lambda m: m.spend(8 * PERIOD_CYCLES))

    def delay(self, _depth):
        text, count = self.spelled(DELAYS), self.dice.randrange(20, 100)
        cycles = FLOAT_COUNT_CYCLES if "float" in text else COUNT_CYCLES
        timed = Code(text.replace("#", str(count)), lambda m: m.delay(count, cycles))
        return sequence([self.write(), timed, self.write()])

    def choice(self, depth):
        value, then, otherwise = self.value(), self.block(depth), self.block(depth)
        return Code(f"if ({value.text} & 1) {{\n{then.text}\n}} else {{\n{otherwise.text}\n}}",
                    lambda m: (then if value.run(m) & 1 else otherwise).run(m))

    def repetition(self, depth):
        count, body = self.dice.randint(2, 4), self.block(depth)
        return Code(f"for (int n = 0; n < {count}; n++) {{\n{body.text}\n}}", sequence([body] * count).run)

    def call(self, depth):
        if not self.functions:
            return self.write(depth)
        number = self.dice.randrange(len(self.functions))
        return Code(f"f{number}();", self.functions[number].run)

    def block(self, depth):
        kinds = [self.write, self.write, self.assignment, self.assignment, self.fault, self.wait,
                 self.delay, self.call] + [self.choice, self.repetition] * (depth > 0)
        return sequence([self.dice.choice(kinds)(depth - 1) for _ in range(self.dice.randint(1, 3))])

    def state_machine(self):
        """Each state names the next, or one of two. In the state past the last, nothing happens."""
        count, name = self.dice.randint(2, 5), self.dice.pick("mode", "state_of_file")
        states = [(self.block(0), self.value(), self.dice.randrange(count), self.dice.randint(0, count))
                  for _ in range(count)]
        cases = "".join(
            f"case {i}: {{\n{body.text}\n{name} = {test.text} & 1 ? {odd} : {even};\nbreak;\n}}\n"
            for i, (body, test, odd, even) in enumerate(states))

        def run(machine):
            now = 0
            while now < count:
                body, test, odd, even = states[now]
                body.run(machine)
                now = odd if test.run(machine) & 1 else even
            machine.stop()
        return Code(f"for (int mode = 0;;) {{\nswitch ({name}) {{\n{cases}}}\n}}", run)

    def main_loop(self):
        body = self.block(1)

        def run(machine):
            while True:
                body.run(machine)
        return Code(f"for (;;) {{\n{body.text}\n}}", run)


def make(seed, _cache):
    dice = Dice(seed)
    firmware, text = Firmware(dice), "static int state_of_file;\n"
    for number in range(dice.randrange(3)):
        firmware.functions.append(firmware.block(1))
        kind = dice.pick("", "static ", "__attribute__((noinline)) ")
        text += f"{kind}void f{number}(void) {{\n{firmware.functions[-1].text}\n}}\n"
    main = sequence([firmware.block(1), dice.pick(firmware.stop, firmware.state_machine, firmware.main_loop)()])
    inputs = [dice.randrange(12) for _ in range(3)]
    settings = "".join(f"inputs[{i}] = {number};\n" for i, number in enumerate(inputs))
    text += f"int main(void) {{\nstart_timer({PERIOD_CYCLES});\n{settings}{main.text}\n}}\n"
    machine, is_complete = Machine(inputs), False
    try:
        main.run(machine)
    except (Stopped, Enough) as end:
        is_complete = isinstance(end, Stopped)
    return Program(PRELUDE + indented(text), "", watched=frozenset(DEVICES.values()),
                   writes=tuple(machine.writes), writes_are_all=is_complete, cycles=4 * BUDGET_CYCLES)
